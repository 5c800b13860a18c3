import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';

test('no failed jobs of a mistyped member is told from none of a real one', async () => {
  const { start, cli } = createWorkspace(['engine']);
  await (await start()).request('chain.sync', {});
  const failedOf = (repo: string) => cli('jobs', '--status', 'failed', '--json', '--repo', repo);
  expect(await Promise.all([failedOf('engine'), failedOf('engin')])).toMatchObject([
    { status: 0, stdout: '[]\n', stderr: '' },
    { status: 0, stdout: '[]\n', stderr: 'Workspace test has no member "engin". It has: engine.\n' },
  ]);
});
