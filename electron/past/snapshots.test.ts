import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Snapshot } from '../../shared/contract/snapshots.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { startSnapshots } from './snapshots.ts';

test('a snapshot taken live equals the ledger rebuilt for its instant, under pushes and after a restart', async () => {
  const workspace = createWorkspace(['alpha', 'beta']);
  const { engine, request, subscribe } = await workspace.start();
  const taking: Promise<Snapshot>[] = [];
  // Jobs are announced apart from the ledger, so these also fall between two of its announcements.
  const stop = subscribe(({ name }) => {
    if (name === 'jobs.changed' || name === 'ledger.changed') taking.push(request('snapshots.take', {}));
  });
  for (let push = 0; push < 6; push++) {
    workspace.repos[push % 2 ? 'alpha' : 'beta'].commit('Grow', {
      [`src/f${push}.rs`]: `pub fn f${push}() {}\n`,
    });
    await request('members.fetch', {});
    if (push === 1) await request('jera.pause', { reason: 'a look' });
    if (push === 2) await request('repopulate.start', { repo: 'alpha' });
    taking.push(request('snapshots.take', {}));
    if (push === 3) await request('jera.resume', {});
  }
  await request('chain.sync', {});
  stop();
  const snapshots = await Promise.all([...taking, request('snapshots.take', {})]);
  const states = new Set(snapshots.flatMap(({ ledger }) => ledger.cells.map((cell) => cell.state)));
  expect([...states].sort()).toEqual(['current', 'missing', 'stale']);

  await engine.stop();
  const again = await workspace.start();
  for (const { id, takenAt, ledger } of snapshots) {
    expect(await again.request('history.ledger', { at: takenAt })).toEqual(ledger);
    expect((await again.request('snapshots.get', { id })).ledger).toEqual(ledger);
  }
  const { members } = await again.request('history.lag', { period: 'hour' });
  expect(members.map(({ repo, openSince }) => [repo, openSince]).sort()).toEqual([
    ['alpha', null],
    ['beta', null],
  ]);
});

test('a scheduled snapshot is kept, and written to a folder that is made for it', async () => {
  const workspace = createWorkspace(['alpha']);
  const { engine, request } = await workspace.start('verb');
  const folder = join(workspace.folder, 'reports', 'hourly');
  await startSnapshots(engine.core).takeScheduled(folder);
  const { ledger, origin, by } = await request('snapshots.get', { id: 1 });
  expect([origin, by]).toEqual(['scheduled', null]);
  expect(readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')))).toEqual([
    ledger,
  ]);

  expect(await request('snapshots.list', { scheduled: false })).toEqual([]);
  await request('snapshots.annotate', { id: 1, note: ' keep this ' });
  expect(await request('snapshots.list', { scheduled: false })).toMatchObject([{ note: 'keep this' }]);
  await expect(request('snapshots.annotate', { id: 2, note: '' })).rejects.toThrow(
    'There is no snapshot #2.',
  );
});
