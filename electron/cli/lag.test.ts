import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';

test('lag follows a push from one short-lived engine to the next, and counts no first build', async () => {
  const { repos, cli, start } = createWorkspace(['a']);
  const visit = async (role: 'sync' | 'verb', method: 'chain.sync' | 'members.fetch') => {
    const { engine, request } = await start(role);
    await request(method, {});
    await engine.stop();
  };
  await visit('sync', 'chain.sync');
  repos.a.commit('More', { 'more.py': 'def more(): pass\n' });
  expect(await cli('lag')).toMatchObject({
    stdout: 'No push was seen in the last hour.\n',
    stderr: expect.stringContaining('No engine is running, so pushes go unseen.'),
  });
  await visit('verb', 'members.fetch');
  expect((await cli('lag')).stdout).toMatch(/^a +\d+ m?s( +-){6}$/m);
  await visit('sync', 'chain.sync');
  expect((await cli('lag')).stdout).toMatch(/^0 of 1 push .*^a +- +\d+ m?s ago( +\d+ m?s){5}$/ms);
});
