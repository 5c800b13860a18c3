import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Job } from '../../shared/contract/jobs.ts';
import { isHealthy } from '../../shared/describe.ts';
import { CONTROL_MIGRATIONS } from '../control/control.ts';
import { LENSES } from '../lenses/counts.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { attach } from '../transport/link.ts';
import { warehouseFile, WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { createWorkspace } from './engine.fixture.ts';
import { startEngine } from './engine.ts';
import { openOffline } from './offline.ts';

const manifest = (name: string, serde: string) => ({
  'Cargo.toml': `[package]\nname = "${name}"\nversion = "1.0.0"\n[dependencies]\nserde = "${serde}"\n`,
});

test('a push refolds its member, and version_skew if its manifests changed; an empty poll writes nothing', async () => {
  const { repos, dataDir, start } = createWorkspace(['a', 'b']);
  repos.b.commit('Depend', manifest('b', '1'));
  const { request } = await start('sync');
  let seenId = 0;
  const sync = async (): Promise<Job[]> => {
    expect((await request('chain.sync', {})).lenses).toEqual({ current: LENSES, total: LENSES });
    const jobs = (await request('jobs.list', { limit: 1000 })).filter(({ id }) => id > seenId);
    seenId = jobs[0]?.id ?? seenId;
    return jobs;
  };
  await sync();

  const warehouse = new Sqlite(warehouseFile(dataDir), { readonly: true });
  onTestFinished(() => void warehouse.close());
  const commits = () => warehouse.pragma('data_version', { simple: true });
  const before = commits();
  expect([await sync(), commits()]).toEqual([[], before]);

  repos.a.commit('Edit', { 'src/lib.rs': 'pub fn answer(n: u32) -> u32 { if n > 1 { 42 } else { 0 } }\n' });
  const afterEdit = await sync();
  expect(commits()).not.toBe(before);
  expect(new Set(afterEdit.map(({ repo }) => repo))).toEqual(new Set(['a']));
  expect(afterEdit.find(({ key }) => key === 'lens:test:a:version_skew')?.status).toBe('skipped');
  expect((await request('lenses.rows', { name: 'complexity', repo: 'a' })).rows).toMatchObject([
    { function: 'answer', ccn: 2 },
  ]);

  repos.a.commit('Depend', manifest('a', '0.9'));
  expect((await sync()).filter(({ repo }) => repo === 'b')).toMatchObject([
    { key: 'lens:test:b:version_skew', status: 'done' },
  ]);
});

test('an unreachable member shows its cause and keeps its rows while the others go on, and recovers by itself', async () => {
  const { repos, start } = createWorkspace(['a', 'b'], '[console]\npoll = "1s"\n');
  const { until, request } = await start();
  await until(isHealthy);
  renameSync(repos.a.dir, `${repos.a.dir}.away`);
  const head = repos.b.commit('More', { 'more.py': 'def more(): pass\n' });
  const ledger = await until(
    ({ members: [a, b], lenses }) =>
      a!.error !== null && b!.publishedHead === head && lenses.current === LENSES,
  );
  expect(ledger.members[0]).toMatchObject({
    error: expect.stringContaining(repos.a.dir),
    remedy: expect.any(String),
  });
  expect((await request('lenses.rows', { name: 'complexity', repo: 'a' })).total).toBe(1);
  renameSync(`${repos.a.dir}.away`, repos.a.dir);
  await until(isHealthy);
});

test('edits of the workspace file are picked up, and a broken one leaves the last good one in force', async () => {
  const { workspaceFile, write, start } = createWorkspace(['a', 'b']);
  write(['a']);
  const { until } = await start();
  await until(isHealthy);
  appendFileSync(workspaceFile, '[console]\npoll = 60\n');
  const broken = await until(({ notices }) => notices.length > 0);
  expect(broken.notices[0]!.text).toMatch(/nornir-workspace\.toml.*console\.poll.*stays in force/s);
  expect(broken.lenses.current).toBe(LENSES);
  write(['a', 'b'], '[lenses.hotspots]\nwindow = "90d"\n');
  const mended = await until((ledger) => ledger.members.length === 2 && isHealthy(ledger));
  expect([mended.notices, mended.cells.map(({ key }) => key)]).toEqual([
    [],
    expect.arrayContaining(['lens:test:b:hotspots:window=90d']),
  ]);
});

test('a verb reaches a running sync, and an engine whose file has been broken, with no --data', async () => {
  const { folder, workspaceFile } = createWorkspace(['a']);
  vi.stubEnv('XDG_DATA_HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const engine = await startEngine({ workspaceFile, role: 'sync' });
  appendFileSync(workspaceFile, 'bad = [');
  expect(await attach({ workspaceFile, role: 'window' })).toBeNull();
  const line = (await attach({ workspaceFile, role: 'verb' }))!;
  const stopped = engine.stop();
  expect((await line.connection.request('chain.sync', {})).lenses.current).toBe(LENSES);
  await Promise.all([line.close(), stopped]);
});

test("a verb reaches an engine that refused an edit of the workspace's name, with no --data", async () => {
  const { folder, workspaceFile } = createWorkspace([]);
  vi.stubEnv('XDG_DATA_HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const engine = await startEngine({ workspaceFile, role: 'serve' });
  onTestFinished(() => engine.stop());
  writeFileSync(workspaceFile, '[workspace]\nname = "renamed"\n');
  const link = await attach({ workspaceFile, role: 'verb' });
  expect(await link?.connection.request('ledger.get', {})).toMatchObject({
    workspace: 'test',
    notices: [{ level: 'error', text: expect.stringContaining('name') }],
  });
  await link?.close();
});

test('sync folds a cell whose job was cancelled', async () => {
  const { request } = await createWorkspace(['a']).start('sync');
  await request('jera.pause', { reason: '' });
  await request('members.fetch', {});
  await request('jera.cancel', { jobId: (await request('jera.queue', {})).pending[0]!.jobId });
  await request('jera.resume', {});
  expect(isHealthy(await request('chain.sync', {}))).toBe(true);
});

test('Retry on a lens whose feed was cancelled folds that feed too', async () => {
  const { request, until } = await createWorkspace(['a']).start('sync');
  await request('jera.pause', { reason: '' });
  await request('members.fetch', {});
  await request('jera.cancel', { jobId: (await request('jera.queue', {})).pending[0]!.jobId });
  await request('jera.resume', {});
  const { cells } = await until(({ chain }) => chain.state === 'idle');
  await request('jera.retry', { key: cells.find(({ reason }) => reason === 'It waits for git_heat.')!.key });
  await until(isHealthy);
});

test.each([
  ['republish', 'workspace_republish'],
  ['fold', 'feed'],
])(
  'a thread that is killed with a %s in hand fails that job, and the engine mends it by itself',
  async (task, kind) => {
    const { postMessage } = Worker.prototype;
    const spy = vi.spyOn(Worker.prototype, 'postMessage').mockImplementation(function (
      this: Worker,
      message,
    ) {
      if (message.name !== task) return postMessage.call(this, message);
      spy.mockRestore();
      void this.terminate();
    });
    onTestFinished(() => spy.mockRestore());
    const { until, request } = await createWorkspace(['a'], '[console]\npoll = "1s"\n').start();
    await until(isHealthy);
    expect(await request('jobs.list', { status: 'failed' })).toMatchObject([
      { kind, reason: 'Its thread ended' },
    ]);
    expect((await request('lenses.rows', { name: 'complexity' })).rows).toMatchObject([
      { function: 'answer' },
    ]);
  },
);

test('a second engine on one data folder is refused, naming the first', async () => {
  const { start } = createWorkspace(['a']);
  const { until } = await start();
  await expect(start()).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining(`serve (process ${process.pid}`),
  });
  await until(isHealthy);
});

test("another workspace's data folder, or one of a newer format, is refused and left whole", async () => {
  const { workspaceFile, dataDir, start, write } = createWorkspace(['a']);
  const first = await start('sync');
  await first.request('chain.sync', {});
  await first.engine.stop();
  writeFileSync(workspaceFile, '[workspace]\nname = "other"\n');
  await expect(start()).rejects.toThrow('serves the workspace "test", not "other"');
  write(['a']);

  for (const [name, { length }] of [
    ['control.db', CONTROL_MIGRATIONS],
    ['warehouse.db', WAREHOUSE_MIGRATIONS],
  ] as const) {
    const setFormat = (format: number) =>
      new Sqlite(join(dataDir, name)).exec(`PRAGMA user_version = ${format}`).close();
    setFormat(99);
    await expect(start()).rejects.toThrow(`${name} has format 99`);
    setFormat(length);
  }
  expect((await start('verb')).engine.core.ledger().lenses.current).toBe(LENSES);
});

test.each([
  ['at boot', (bytes: Buffer) => bytes.fill('x')],
  ['by a fold', (bytes: Buffer, page: number) => bytes.fill('x', (page - 1) * 4096, page * 4096)],
])('a warehouse found damaged %s is set aside and rebuilt, with a notice', async (_, damage) => {
  const { repos, dataDir, start } = createWorkspace(['a']);
  const first = await start('sync');
  await first.request('chain.sync', {});
  await first.engine.stop();
  const file = warehouseFile(dataDir);
  const db = new Sqlite(file);
  const page = db
    .prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'churn_rows'`)
    .pluck()
    .get() as number;
  db.close();
  writeFileSync(file, damage(readFileSync(file), page));
  repos.a.commit('More', { 'more.py': 'def more(): pass\n' });

  const ledger = await (await start('sync')).request('chain.sync', {});
  expect([ledger.notices, isHealthy(ledger)]).toMatchObject([
    [{ text: expect.stringContaining('set aside') }],
    true,
  ]);
  expect(existsSync(`${file}.damaged`)).toBe(true);
});

test('a deleted mirror is cloned anew, and a damaged control.db is never overwritten', async () => {
  const { repos, dataDir, start } = createWorkspace(['a']);
  const first = await start('sync');
  await first.request('chain.sync', {});
  rmSync(join(dataDir, 'git'), { recursive: true });
  const head = repos.a.commit('More');
  expect(await first.request('chain.sync', {})).toMatchObject({
    lenses: { current: LENSES },
    members: [{ head, error: null }],
  });
  await first.engine.stop();

  const file = join(dataDir, 'control.db');
  const damaged = readFileSync(file).fill('x', 0, 200);
  writeFileSync(file, damaged);
  await expect(start()).rejects.toThrow(/control\.db is damaged.*left as it is.*backup/);
  expect(readFileSync(file).equals(damaged)).toBe(true);
});

test('with no engine, a timed pause shows until it has run out', async () => {
  const { workspaceFile, dataDir, start } = createWorkspace(['a']);
  const { engine, request } = await start('verb');
  await request('jera.pause', { reason: '', until: '2999-01-01T00:00:00.000Z' });
  await engine.stop();
  const offline = openOffline(readWorkspaceFile(workspaceFile, FOLDS), dataDir)!;
  onTestFinished(() => offline.close());
  expect((await offline.request('ledger.get', {})).chain.hold?.state).toBe('paused');
  vi.setSystemTime('2999-01-01T00:00:00.000Z');
  onTestFinished(() => void vi.useRealTimers());
  expect((await offline.request('ledger.get', {})).chain.hold).toBeNull();
});
