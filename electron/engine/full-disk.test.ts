import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isHealthy } from '../../shared/describe.ts';
import { saveFile } from '../workspace/save-file.ts';
import { createWorkspace } from './engine.fixture.ts';

test('a full disk is named, loses nothing, and the engine recovers by itself when there is room', async ({
  skip,
}) => {
  const { repos, dataDir, start } = createWorkspace(['a'], '[console]\npoll = "1s"\n');
  mkdirSync(dataDir);
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', dataDir]).status !== 0,
    'It must be allowed to mount a small disk.',
  );
  onTestFinished(() => void execFileSync('umount', ['--lazy', dataDir]));
  const { engine, request, until } = await start();
  await until(isHealthy);
  const snapshot = await request('snapshots.take', {});
  const exported = join(dataDir, 'export.json');
  await saveFile(exported, 'as it was');
  expect((await request('jobs.list', {})).length).toBeGreaterThan(16);

  const ballast = join(dataDir, 'ballast');
  expect(() => writeFileSync(ballast, Buffer.alloc(2 ** 24))).toThrow('ENOSPC');
  const head = repos.a.commit('Grow', { 'big.bin': randomBytes(100_000), 'more.py': 'def more(): pass\n' });
  const full = await until(({ members, notices }) => members[0]!.error !== null && notices.length > 0);
  expect([full.members[0]!.error, full.notices[0]!.text]).toEqual([
    expect.stringMatching(/space/i),
    expect.stringContaining('disk is full'),
  ]);
  await expect(request('repopulate.start', {})).rejects.toThrow('disk is full');
  await expect(saveFile(exported, 'x'.repeat(100_000))).rejects.toThrow('the disk is full');
  expect(readFileSync(exported, 'utf8')).toBe('as it was');

  rmSync(ballast);
  await until(
    (ledger) => isHealthy(ledger) && ledger.members[0]!.publishedHead === head && ledger.notices.length === 0,
  );
  expect(await request('jobs.list', { status: 'failed' })).not.toEqual([]);
  expect(await request('snapshots.get', { id: snapshot.id })).toEqual(snapshot);
  expect(engine.core.control.pragma('integrity_check', { simple: true })).toBe('ok');
});
