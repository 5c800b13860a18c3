import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import { DAY_MS } from '../../shared/time.ts';
import { digest } from '../facts/digest.ts';
import { writeWasm } from '../demo/write-wasm.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { startEngine } from '../engine/engine.ts';
import { binariesFile, openBinaries, readBinaries } from './binaries-db.ts';
import { readLayers } from './build-rows.ts';
import { factsOf } from './builds.fixture.ts';
import { packFacts, unpackFacts } from './layers.ts';
import { receiveFacts, sendFacts } from './transfer-facts.ts';

const sized = (bytes: number) => factsOf([{ name: 'app::main', bytes }]);
const wasm = (terms: number) => writeWasm([{ name: 'app::main', terms: Array<number>(terms).fill(1) }]);
const APP = { repo: 'a', name: 'app' };

test('a build is recorded at any ref of the branch, once, and a bad one stores nothing', async () => {
  const { repos, start } = createWorkspace(['a']);
  const first = repos.a.git('rev-parse', 'HEAD');
  repos.a.git('tag', '-a', 'v1', '-m', 'One');
  const engine = await start('verb');
  const add = (bytes: number, commit?: string, repo = 'a') =>
    sendFacts(engine, sized(bytes), { ...APP, repo, commit });

  // Neither commit has been fetched yet.
  const second = repos.a.commit('Grow');
  expect(await add(300)).toMatchObject({
    isNew: true,
    build: { id: 1, commit: second, recordedBy: 'operator' },
  });
  expect((await add(100, 'v1')).build).toMatchObject({ commit: first, subject: 'Begin', previous: null });
  expect(await add(100, 'main~1')).toMatchObject({ isNew: false, build: { id: 2 } });
  expect((await add(200, second.slice(0, 8))).build.previous).toEqual({
    id: 2,
    commit: first,
    fileBytes: 164,
  });

  repos.a.git('checkout', '-b', 'side');
  const aside = repos.a.commit('Aside');
  repos.a.git('checkout', 'main');
  for (const ref of [aside, 'side', 'nowhere', '--all', 'HEAD~9'])
    await expect(add(1, ref), ref).rejects.toThrow('is no commit of the branch that a follows');
  await expect(add(1, 'HEAD', 'b')).rejects.toThrow('has no member "b"');
  for (const upload of [Buffer.from('junk'), packFacts({ ...sized(1), fileBytes: 5 })]) {
    await engine.request('binaries.upload', { upload: 'u', piece: upload.toString('base64') });
    await expect(engine.request('binaries.add', { ...APP, upload: 'u' })).rejects.toThrow(
      'not the facts of a binary',
    );
  }
  await expect(engine.request('binaries.add', { ...APP, upload: 'u' })).rejects.toThrow('has no upload "u"');

  const { builds } = await engine.request('binaries.list', {});
  expect(builds.map(({ id, isSuperseded }) => [id, isSuperseded])).toEqual([
    [3, false],
    [1, true],
    [2, false],
  ]);
  expect(await receiveFacts(engine, 1)).toEqual(sized(300));
  await expect(receiveFacts(engine, 9)).rejects.toThrow('There is no build #9');

  repos.a.git('reset', '--hard', first);
  await add(100);
  expect((await engine.request('binaries.list', { latest: true })).builds).toMatchObject([{ id: 2 }]);
  for (const subject of ['Anew', 'On']) repos.a.commit(subject);
  expect((await add(150)).build.previous).toMatchObject({ id: 2 });
});

test('builds stay in order when a shallow source is cut elsewhere, or deepened', async () => {
  const { repos, dataDir, start } = createWorkspace(['a']);
  const cut = join(repos.a.git('rev-parse', '--absolute-git-dir'), 'shallow');
  const [, second, third] = ['First', 'Second', 'Third'].map((subject) => repos.a.commit(subject));
  writeFileSync(cut, `${second}\n`);
  const engine = await start('verb');
  const add = (commit?: string) => sendFacts(engine, sized(1), { ...APP, commit });
  await add();

  repos.a.commit('Fourth');
  writeFileSync(cut, `${third}\n`);
  expect((await add()).build.previous).toMatchObject({ commit: third });

  rmSync(cut);
  await add('HEAD~3');
  const order = async () => (await engine.request('binaries.list', {})).builds.map(({ subject }) => subject);
  expect(await order()).toEqual(['Fourth', 'Third', 'First']);

  // Release 0.3 kept the counts from before the deepening.
  openBinaries(binariesFile(dataDir)).exec('UPDATE builds SET ancestors = 0 WHERE id < 3').close();
  await add('HEAD~3');
  expect(await order()).toEqual(['Fourth', 'Third', 'First']);
});

test('facts that are larger than a request travel in pieces', async () => {
  const engine = await createWorkspace(['a']).start('verb');
  const noise = (at: number) => Array.from({ length: 60 }, (_, part) => digest(`${at} ${part}`)).join('');
  const facts = factsOf(Array.from({ length: 1000 }, (_, at) => ({ name: noise(at), bytes: at + 1 })));
  const methods: string[] = [];
  const request: typeof engine.request = (method, params) => (
    methods.push(method),
    engine.request(method, params)
  );
  const { build } = await sendFacts({ request }, facts, APP);
  expect(methods).toEqual(['binaries.upload', 'binaries.upload', 'binaries.add']);
  expect(build.fileBytes).toBe(facts.fileBytes);
});

test("a member's binaries are recorded when they change, and not for a commit that they are older than", async () => {
  const { folder, repos, write, start } = createWorkspace(['a']);
  const file = join(folder, 'app.wasm');
  write(['a'], 'binaries = ["app.wasm"]');
  let engine = await start('sync');
  const sync = async () => ({
    notices: (await engine.request('chain.sync', {})).notices.map(({ text }) => text),
    builds: (await engine.request('binaries.list', {})).builds.map(({ subject, fileBytes }) => [
      subject,
      fileBytes,
    ]),
  });
  expect(await sync()).toEqual({
    notices: [`A binary of a is not recorded: ${file} does not exist.`],
    builds: [],
  });

  writeFileSync(file, wasm(1));
  const begin = ['Begin', wasm(1).length];
  expect(await sync()).toEqual({ notices: [], builds: [begin] });

  await engine.engine.stop();
  repos.a.commit('Grow');
  engine = await start('sync');
  expect(await sync()).toEqual({ notices: [], builds: [begin] });

  writeFileSync(file, wasm(9).subarray(0, 40));
  expect(await sync()).toEqual({
    notices: [expect.stringMatching(/app\.wasm is cut short/)],
    builds: [begin],
  });

  writeFileSync(file, wasm(9));
  const grown = { notices: [], builds: [['Grow', wasm(9).length], begin] };
  expect(await sync()).toEqual(grown);

  const started = await engine.request('repopulate.start', {});
  if (started.accepted) await engine.request('repopulate.wait', { jobId: started.jobId });
  expect(await sync()).toEqual(grown);
});

test('binaries.db is put back if it is deleted, and left as it is if it is damaged or newer', async () => {
  const { dataDir, start } = createWorkspace(['a']);
  const file = binariesFile(dataDir);
  let engine = await start('verb');
  const notices = async () => (await engine.request('ledger.get', {})).notices.map(({ text }) => text).join();
  const total = async () => (await engine.request('binaries.list', {})).total;
  expect([await total(), existsSync(file)]).toEqual([0, false]);
  await sendFacts(engine, sized(1), APP);

  rmSync(file);
  expect(await total()).toBe(1);
  await expect.poll(notices).toContain('What it held is put back');

  await engine.engine.stop();
  renameSync(file, `${file}.backup`);
  writeFileSync(file, 'This is no database, and is long enough to be taken for one.'.repeat(9));
  const damaged = readFileSync(file);
  engine = await start('verb');
  await expect.poll(notices).toContain('binaries.db is damaged');
  await expect(total()).rejects.toThrow('It cannot be rebuilt, so it was left as it is');
  await expect(sendFacts(engine, sized(2), APP)).rejects.toThrow('binaries.db is damaged');
  expect(readFileSync(file)).toEqual(damaged);

  rmSync(file);
  openBinaries(file).exec('PRAGMA user_version = 99').close();
  await expect(sendFacts(engine, sized(2), APP)).rejects.toThrow('has format 99');

  renameSync(`${file}.backup`, file);
  expect(await total()).toBe(1);
  await expect.poll(notices).toBe('');
});

test('the latest build is a metric, and outlasts the retention that prunes the others', async () => {
  const { repos, workspaceFile, dataDir } = createWorkspace(['a'], '[retention]\nbinaries = "1d"\n');
  repos.a.commit('Grow');
  const past = await startEngine({
    workspaceFile,
    dataDir,
    role: 'verb',
    clock: { ...systemClock, now: () => Date.now() - 2 * DAY_MS },
  });
  for (const [bytes, commit] of [
    [1, 'HEAD^'],
    [2, 'HEAD'],
  ] as const)
    await sendFacts(past.connect('ci'), sized(bytes), { ...APP, commit });
  await past.stop();

  // The pruning that the first engine scheduled is overdue.
  const logTo = new PassThrough();
  let log = '';
  logTo.on('data', (text) => (log += text));
  const engine = await startEngine({
    workspaceFile,
    dataDir,
    role: 'serve',
    logTo,
    metrics: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => engine.stop());
  const { request } = engine.connect('operator');
  await expect.poll(async () => (await request('binaries.list', {})).builds).toMatchObject([{ id: 2 }]);
  const layers = () => readBinaries(dataDir, (db) => readLayers(db, 2));
  await expect.poll(layers).toHaveLength(1);
  expect(unpackFacts(layers())).toEqual(sized(2));
  await expect.poll(() => log).toContain('serving metrics');
  const scraped = await fetch(`http://127.0.0.1:${/"port":(\d+)/.exec(log)![1]}/metrics`);
  expect(await scraped.text()).toContain('nornir_binary_bytes{member="a",binary="app"} 66\n');
});
