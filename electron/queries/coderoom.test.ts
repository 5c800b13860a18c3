import { expect, test } from 'vitest';
import { type Files, createRepository } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import { coderoomQueries as queries } from './coderoom.ts';
import { readContext, storeRows } from './lenses.fixture.ts';

const STORE = 'export class Store {\n  load() {\n    return parse();\n  }\n}\nfunction parse() {}\n';
const MAIN = 'import { Store } from "./store.ts";\nfunction reload() {\n  new Store().load();\n}\n';

/** A member that is published and never folded, so that whatever is read comes from the raw tables. */
async function publish(files: Files) {
  const ingest = createIngest();
  ensureDerivedTables(ingest.db, FOLDS);
  const source = createRepository();
  const first = source.commit('Start', files);
  const republish = () => ingest.publish(memberOf(source));
  await republish();
  return { ingest, source, first, republish, context: readContext(ingest.dataDir, ['app', 'unpublished']) };
}

test('lists a folder: folders first, and nothing of a neighbour whose name starts alike', async () => {
  const paths = [
    'Z.md',
    'a.md',
    'src/b.ts',
    'src/net/c.ts',
    'src/net/d.ts',
    'src/\u{1F600}.ts',
    'src2/e.ts',
    'vendor/v.js',
  ];
  const { context } = await publish(Object.fromEntries(paths.map((path) => [path, '\n'])));
  const folders = [
    { repo: 'app', path: '' },
    { repo: 'app', path: 'src/' },
    { repo: 'unpublished', path: '' },
  ];
  const listed = await queries['coderoom.folders']({ folders }, context);
  expect(listed.map(({ entries }) => entries.map(({ name }) => name))).toEqual([
    ['src/', 'src2/', 'vendor/', 'a.md', 'Z.md'],
    ['net/', 'b.ts', '\u{1F600}.ts'],
    [],
  ]);
  expect(listed[0]!.entries.filter(({ skipped }) => skipped)).toEqual([
    { name: 'vendor/', skipped: 'vendored' },
  ]);
});

test('gives a file with its functions, says why one is skipped, and knows no other', async () => {
  const binary = new Uint8Array([1, 0, 2]);
  const { context } = await publish({
    'store.ts': `\uFEFF${STORE}`,
    'logo.png': binary,
    'vendor/a.js': 'a',
    'vendor/b.bin': binary,
  });
  const read = async (path: string, repo = 'app') => queries['coderoom.file']({ repo, path }, context);
  expect(await read('store.ts')).toMatchObject({
    text: STORE,
    functions: [
      { name: 'load', owner: 'Store', line: 2, endLine: 4 },
      { name: 'parse', line: 6 },
    ],
  });
  expect(await read('logo.png')).toMatchObject({ skipped: 'binary', text: null });
  expect(await read('vendor/a.js')).toMatchObject({ skipped: 'vendored', text: 'a' });
  expect(await read('vendor/b.bin')).toMatchObject({ text: null });
  expect(await read('../config')).toBeNull();
  await expect(read('store.ts', '../app')).rejects.toMatchObject({ code: 'usage' });
});

test('finds files and functions, the closest first, and takes no character for a wildcard', async () => {
  const { context } = await publish({
    'src/store.ts': STORE,
    'main.ts': MAIN,
    'store/a.md': '',
    'restore.md': '',
  });
  const find = async (query: string) => {
    const { files, functions } = await queries['coderoom.search']({ query }, context);
    return [...files.items.map(({ path }) => path), ...functions.items.map(({ name }) => `${name}()`)];
  };
  expect(await find('STORE')).toEqual(['src/store.ts', 'restore.md', 'store/a.md']);
  expect(await find('load')).toEqual(['load()', 'reload()']);
  expect(await find('Store::load')).toEqual(['load()']);
  expect(await find('app main load')).toEqual(['reload()']);
  for (const query of ['%', '_', ' ', '.*']) expect(await find(query)).toEqual([]);
});

test('callers and callees follow a push at once, without a fold', async () => {
  const { context, source, republish } = await publish({ 'store.ts': STORE, 'main.ts': MAIN });
  const calls = async () =>
    queries['coderoom.calls']({ repo: 'app', path: 'store.ts', name: 'load', line: 2 }, context);
  expect(await calls()).toEqual({
    callers: { total: 1, items: [{ path: 'main.ts', name: 'reload', line: 3, ambiguous: false }] },
    callees: { total: 1, items: [{ path: 'store.ts', name: 'parse', line: 6, ambiguous: false }] },
  });
  source.commit('Add a namesake', {
    'main.ts': `\n${MAIN}`,
    'cache.ts': 'export class Cache { load() {} }\n',
  });
  await republish();
  expect((await calls()).callers.items).toEqual([
    { path: 'main.ts', name: 'reload', line: 4, ambiguous: true },
  ]);
});

test("a private method's callers are those that can see it, and only a known type makes one certain", async () => {
  const { context } = await publish({
    'a/src/route.rs': `impl Endpoint {
      fn is_some(&self) {}
      fn typed(&self) { self.is_some() }
      fn unknown() { any().is_some() }
      fn standard(o: Option<u8>) { o.is_some() }
    }`,
    'a/src/lib.rs': 'fn beside() { any().is_some() }',
    'b/src/lib.rs': 'fn elsewhere() { any().is_some() }',
  });
  const { callers } = await queries['coderoom.calls'](
    { repo: 'app', path: 'a/src/route.rs', name: 'is_some', line: 2 },
    context,
  );
  expect(callers.items).toMatchObject([
    { name: 'typed', ambiguous: false },
    { name: 'unknown', ambiguous: true },
  ]);
});

test('the calls of a Java method are not read, which is not the same as none', async () => {
  const { context } = await publish({ 'A.java': 'class A { void a() { a(); } }' });
  const calls = await queries['coderoom.calls']({ repo: 'app', path: 'A.java', name: 'a', line: 1 }, context);
  expect(calls.notRead).toBe(true);
});

test('findings name the file on either side of a pair, and anywhere in a cycle', async () => {
  const { context, ingest } = await publish({ 'a.ts': '' });
  const pairs = [
    ['a.ts', 'b.ts'],
    ['0.ts', 'a.ts'],
    ['a.tsx', 'b.ts'],
  ];
  storeRows(
    ingest.db,
    'change_coupling',
    'app',
    pairs.map(([a, b]) => ({ path_a: a!, path_b: b! })),
  );
  storeRows(ingest.db, 'import_cycles', 'app', [{ path: 'z.ts', paths: ['z.ts', 'a.ts'] }]);
  const findings = await queries['coderoom.findings']({ repo: 'app', path: 'a.ts' }, context);
  const totals = Object.fromEntries(findings.map(({ lens, total }) => [lens, total]));
  expect(totals).toMatchObject({ change_coupling: 2, import_cycles: 1, hotspots: 0 });
  expect(totals).not.toHaveProperty('churn');
});

test("a commit's files are given under today's paths", async () => {
  const { context, source, first, republish } = await publish({ 'store.ts': STORE, 'gone.md': 'one\n' });
  source.rename('store.ts', 'src/store.ts');
  source.commit('Tidy', { 'gone.md': null });
  await republish();
  const read = async (commit: string) => queries['coderoom.commit']({ repo: 'app', commit }, context);
  expect((await read(first)).files).toEqual([
    { path: 'src/store.ts', atHead: true, added: 6, deleted: 0 },
    { path: 'gone.md', atHead: false, added: 1, deleted: 0 },
  ]);
  await expect(read('0'.repeat(40))).rejects.toThrow(/holds no commit/);
});

test('a renamed file is found under its path of today, and a deleted one is not', async () => {
  const { context, source, republish } = await publish({ 'store.ts': STORE, 'main.ts': MAIN });
  for (const [from, to] of [
    ['store.ts', 'a/store.ts'],
    ['a/store.ts', 'b/shop.ts'],
    ['main.ts', 'b/main.ts'],
  ] as const) {
    source.rename(from, to);
    source.commit('Move');
  }
  source.commit('Delete', { 'b/main.ts': null });
  await republish();
  const paths = ['store.ts', 'a/store.ts', 'main.ts', 'never.ts'];
  expect(paths.map((path) => queries['coderoom.renamed']({ repo: 'app', path }, context))).toEqual([
    'b/shop.ts',
    'b/shop.ts',
    null,
    null,
  ]);
});

test('a run leads to the other places of its group, in its own file too', async () => {
  const { context, ingest } = await publish({ 'a.ts': '' });
  const place = (group: number, path: string, line: number) => ({ group, path, line, lines: 5, tokens: 60 });
  storeRows(ingest.db, 'duplicates', 'app', [
    place(1, 'a.ts', 40),
    place(1, 'b.ts', 7),
    place(2, 'a.ts', 1),
    place(2, 'a.ts', 20),
    place(3, 'b.ts', 1),
    place(3, 'c.ts', 1),
  ]);
  storeRows(ingest.db, 'duplicates', 'unpublished', [place(1, 'z.ts', 1)]);
  const read = async (line?: number) =>
    (await queries['coderoom.copies']({ repo: 'app', path: 'a.ts', line }, context)).map(
      (run) => `${run.line}: ${run.others.items.map((other) => `${other.path}:${other.line}`)}`,
    );
  expect(await read()).toEqual(['1: a.ts:20', '20: a.ts:1', '40: b.ts:7']);
  expect(await read(40)).toEqual(['40: b.ts:7']);
});

test('each file of a tangle leads back to itself, by the imports that run', async () => {
  const { context, ingest } = await publish({ 'a.ts': '' });
  const imports = [
    'a 1 b type',
    'a 2 b static',
    'b 3 a static',
    'b 4 c static',
    'c 5 b type',
    'c 6 a deferred',
    'd 7 a static',
  ];
  storeRows(
    ingest.db,
    'import_graph',
    'app',
    imports
      .map((text) => text.split(' '))
      .map(([path, line, target, kind]) => ({
        path: path!,
        line: Number(line),
        target: target!,
        kind: kind!,
      })),
  );
  storeRows(ingest.db, 'import_cycles', 'app', [{ paths: ['a', 'b', 'c'], cycle: ['a', 'b'] }]);
  const read = async (path: string) =>
    (await queries['coderoom.cycle']({ repo: 'app', path }, context)).map(
      (step) => `${step.path}:${step.line}`,
    );
  expect(await read('a')).toEqual(['a:2', 'b:3']);
  expect(await read('b')).toEqual(['b:3', 'a:2']);
  expect(await read('c')).toEqual(['c:6', 'a:2', 'b:4']);
  expect(await read('d')).toEqual([]);
});

test("a commit's diff comes with its body, a long file is had by itself, and git is given no other name", async () => {
  const { context, source, republish } = await publish({ 'store.ts': STORE });
  const commit = source.commit('Grow\n\nBecause.\n\nAnd so on.', {
    'long.txt': 'x\n'.repeat(1000),
    'z.txt': 'z\n',
  });
  await republish();
  const read = async (params: { commit: string; paths?: string[] }) =>
    queries['coderoom.diff']({ repo: 'app', ...params }, context);
  expect(await read({ commit })).toMatchObject({
    body: 'Because.\n\nAnd so on.',
    files: [
      { path: 'long.txt', whole: false },
      { path: 'z.txt', whole: true },
    ],
  });
  expect((await read({ commit, paths: ['long.txt'] })).files).toMatchObject([
    { whole: true, hunks: [{ lines: { length: 1000 } }] },
  ]);
  for (const name of ['HEAD', '--all'])
    await expect(read({ commit: name })).rejects.toThrow(/holds no commit/);
});

test('findings say whether each lens reads the file at all', async () => {
  const { context } = await publish({
    'a.ts': STORE,
    'b.rb': 'def b; end\n',
    'package.json': '{}',
    'examples/one/package.json': '{}',
  });
  const readings = async (path: string) =>
    Object.fromEntries(
      (await queries['coderoom.findings']({ repo: 'app', path }, context)).map(({ lens, reading }) => [
        lens,
        reading,
      ]),
    );
  expect(await readings('a.ts')).toMatchObject({ complexity: 'read', ownership: 'read', version_skew: null });
  expect(await readings('b.rb')).toMatchObject({ complexity: 'not read', ownership: 'read' });
  expect(await readings('package.json')).toMatchObject({ version_skew: 'read' });
  expect(await readings('examples/one/package.json')).toMatchObject({ version_skew: 'passed over' });
});
