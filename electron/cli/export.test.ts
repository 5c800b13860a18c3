import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';

test('export keeps each snapshot, and writes it now, as of a time, or again', async () => {
  const { cli, folder, start } = createWorkspace(['alpha']);
  const { engine, request } = await start();
  const synced = await request('chain.sync', {});

  const failed = await cli('export', '--note', 'före', '--out', join(folder, 'absent', 'ledger.md'));
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/does not exist.*--snapshot 1/) });
  await engine.stop();

  const file = join(folder, 'ledger.md');
  const again = await cli('export', '--snapshot', '1', '--out', file, '--json');
  expect(JSON.parse(again.stdout)).toMatchObject({ snapshotId: 1, file });
  expect(readFileSync(file, 'utf8')).toMatch(
    /^\*\*13 of 13 lenses current, 1 of 1 member current\*\*[^]*före/,
  );

  expect(JSON.parse((await cli('export', '--at', synced.takenAt)).stdout)).toEqual(synced);
  expect(await cli('export', '--at', '2d ago')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('can be rebuilt from'),
  });
  expect(JSON.parse((await cli('snapshots', '--json')).stdout)).toMatchObject([
    { id: 2, origin: 'rebuilt', takenAt: synced.takenAt },
    { id: 1, origin: 'live', note: 'före', by: expect.any(String) },
  ]);
});
