import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Handover } from '../../shared/contract/handover.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { ALL_CURRENT } from '../lenses/counts.fixture.ts';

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
    new RegExp(String.raw`^\*\*${ALL_CURRENT} lenses current, 1 of 1 member current\*\*[^]*före`),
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

test('export --since adds one timeline of the period, which is kept with the snapshot', async () => {
  const { cli, repos, start } = createWorkspace(['alpha'], '[console]\ntarget_lag = "1s"');
  const { engine, request } = await start();
  const [anna, bo] = [engine.connect('anna').request, engine.connect('bo').request];
  await request('chain.sync', {});
  await anna('jera.pause', { reason: 'before the shift' });
  await anna('jera.resume', {});
  renameSync(repos.alpha.dir, `${repos.alpha.dir}-moved`);
  await request('members.fetch', {});
  const failing = async () => (await request('alerts.list', {})).find(({ rule }) => rule === 'fetch_failing');
  await expect.poll(failing).toBeDefined();
  const { id } = (await failing())!;
  const since = (await request('ledger.get', {})).takenAt;

  await bo('alerts.acknowledge', { id });
  renameSync(`${repos.alpha.dir}-moved`, repos.alpha.dir);
  repos.alpha.commit('Push', { 'a.py': 'def a(): pass\n' });
  await request('chain.sync', {});
  await anna('jera.pause', { reason: 'disk swap' });
  const { takenAt: paused } = await request('ledger.get', {});
  await expect.poll(Date.now).toBeGreaterThan(Date.parse(paused));
  await bo('repopulate.start', {});
  await bo('jera.resume', {});
  await request('chain.sync', {});
  await engine.stop();

  const handoverOf = async (...args: string[]): Promise<Handover> =>
    JSON.parse((await cli('export', ...args)).stdout).handover;
  const handover = await handoverOf('--since', since);
  const told = (kind: string) => handover.entries.filter((entry) => entry.kind.startsWith(kind));
  expect(handover.entries.map(({ at }) => at)).toEqual(handover.entries.map(({ at }) => at).sort());
  expect(told('error')).toMatchObject([
    { text: 'alpha cannot be fetched', detail: expect.stringContaining('does not exist') },
    { kind: 'error.ended', repo: 'alpha' },
  ]);
  expect(told('alert').filter(({ text }) => new RegExp(`#${id}\\b`).test(text))).toMatchObject([
    { kind: 'alert.fired' },
    { kind: 'alert.acknowledged', by: 'bo' },
    { kind: 'alert.resolved' },
  ]);
  expect(told('pause')).toMatchObject([
    { by: 'anna', detail: 'disk swap' },
    { by: 'bo', text: 'bo ended the pause of anna' },
  ]);
  expect(told('repopulate')).toMatchObject([
    { by: 'bo' },
    { text: expect.stringContaining('ended as done') },
  ]);
  expect(told('lag')).toMatchObject([
    { repo: 'alpha', text: expect.stringContaining('this push to alpha took') },
  ]);
  expect(told('engine')).toMatchObject([{ kind: 'engine.stopped' }]);

  expect(await handoverOf('--snapshot', '1')).toEqual(handover);
  const earlier = await handoverOf('--since', '1h ago', '--at', paused);
  expect([earlier.entries[0]!.kind, earlier.entries.findLast(({ by }) => by !== null)!.text]).toEqual([
    'history.begins',
    'anna paused the chain',
  ]);
  expect(await cli('export', '--since', paused, '--at', since)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not before its end'),
  });
});
