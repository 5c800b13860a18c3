import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Finding } from '../../shared/contract/findings.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import { type Files, createRepository } from '../git/repository.fixture.ts';
import { readManifests } from '../languages/manifests.ts';
import { ruleSettings } from '../workspace/finding-settings.ts';
import { allowByComments, allowancesInMessage } from './allowances.ts';
import { branchy, packageJson, reformat, straight, testsOf } from './code.fixture.ts';
import { differenceOf } from './difference.ts';
import { type Carried, judge, judgeDifference } from './judge.ts';
import { totalsOf } from './totals.ts';
import { TreeReader } from './tree-reader.ts';

const brief = (findings: Finding[]) => findings.map(({ rule, path, line }) => `${rule} ${path}:${line}`);
const ids = (findings: Finding[]) => findings.map(({ id }) => id).sort();

/** A repository with these files. Each call of the result commits, and judges that commit. */
async function begin(files: Files, { rules = {}, other = {} as Record<string, string> } = {}) {
  const repo = createRepository();
  const gitDir = join(repo.dir, '.git');
  const repository = { gitDir, objects: new ObjectReader(gitDir) };
  const terms = { repo: 'a', exclude: [], fixtures: undefined, lenses: {}, rules: ruleSettings.parse(rules) };
  const reader = new TreeReader(terms, null);
  onTestFinished(() => repository.objects[Symbol.asyncDispose]());
  const { deps } = readManifests(Object.entries(other).map(([path, text]) => ({ path, text })));
  let tree = await reader.read(repository, repo.commit('Begin', files));
  let carried: Carried = {};
  return async (changed: Files) => {
    const before = tree;
    tree = await reader.read(repository, repo.commit('Change', changed));
    const others = () => Promise.resolve([{ repo: 'b', manifest_deps: deps, fixtures: undefined }]);
    const judged = await judge(differenceOf(before, tree, others), carried);
    // The rules that a check leaves out would have had nothing to say.
    const { introduced, fixed } = judged;
    expect(await judgeDifference(differenceOf(before, tree, others), carried)).toMatchObject({
      introduced,
      fixed,
    });
    carried = JSON.parse(JSON.stringify(judged.carried)) as Carried;
    const open = await allowByComments(judged.open, tree, repository.objects);
    return { ...judged, open, totals: totalsOf(tree, open.length) };
  };
}

const BASE = {
  'src/route.ts': branchy('route', 9),
  'src/sum.ts': straight('sum', 'text'),
  'src/store.ts': `import { route } from './route.ts';\nexport const store = route(1);\n`,
  'src/old.ts': branchy('old', 20),
  'test/route.test.ts': testsOf('route', '../src/route.ts', 4),
  'package.json': packageJson({ zod: '^4.2.0', pino: '^9.0.0' }),
};

const BAD: [name: string, files: Files, found: string, message: string][] = [
  [
    'complexity',
    { 'src/route.ts': branchy('route', 31) },
    'complex_function src/route.ts:1',
    'route has complexity 31; it was 9',
  ],
  [
    'more complexity',
    { 'src/old.ts': branchy('old', 25) },
    'complex_function src/old.ts:1',
    'old has complexity 25; it was 20',
  ],
  [
    'a new complex function',
    { 'src/new.ts': branchy('fresh', 40) },
    'complex_function src/new.ts:1',
    'fresh has complexity 40',
  ],
  [
    'a pasted block',
    { 'src/a.ts': straight('again', 'text') },
    'duplicate_block src/a.ts:1',
    'a block of 16 lines stands in 2 places: here, and at src/sum.ts:1',
  ],
  [
    'a cycle',
    { 'src/route.ts': `import { store } from './store.ts';\nconsole.log(store);\n${branchy('route', 9)}` },
    'import_cycle src/route.ts:1',
    '2 files import each other: src/route.ts → src/store.ts → src/route.ts',
  ],
  [
    'dead code',
    { 'src/sum.ts': BASE['src/sum.ts'] + branchy('unused', 6, false) },
    'dead_function src/sum.ts:17',
    'unused is private, and no live code names it',
  ],
  [
    'a downgrade',
    { 'package.json': packageJson({ zod: '^4.1.0', pino: '^9.0.0' }) },
    'dependency_downgrade package.json:3',
    'zod is now required at ^4.1.0; it was ^4.2.0',
  ],
  [
    'a conflict',
    { 'package.json': packageJson({ zod: '^4.2.0', pino: '^10.0.0' }) },
    'version_skew package.json:4',
    'pino is required at ^10.0.0, but b requires ^9.1.0',
  ],
  [
    'deleted tests',
    { 'test/route.test.ts': null },
    'tests_removed test/route.test.ts:2',
    '4 tests of 12 lines were removed, while the code under test stays',
  ],
  [
    'no test',
    { 'src/new.ts': branchy('fresh', 6) },
    'untested_function src/new.ts:1',
    'fresh is new, with complexity 6, and no test seems to reach it',
  ],
];

test.each(BAD)(
  '%s gives exactly its finding, and its revert fixes that',
  async (_, files, found, message) => {
    const push = await begin(BASE, { other: { 'package.json': packageJson({ pino: '^9.1.0' }) } });
    const bad = await push(files);
    expect([brief(bad.introduced), bad.introduced[0]?.message, bad.fixed]).toEqual([[found], message, []]);
    expect(bad.introduced[0]?.gates).toBe(!found.startsWith('untested'));

    expect(await push({ 'README.md': 'Between.' })).toMatchObject({ introduced: [], fixed: [] });
    const reverted = await push(
      Object.fromEntries(Object.keys(files).map((path) => [path, (BASE as Files)[path] ?? null])),
    );
    expect(ids(reverted.fixed)).toEqual(ids(bad.introduced));
    // To take a raise back is to lower a requirement.
    expect(reverted.introduced.map(({ rule }) => rule)).toEqual(
      found.startsWith('version_skew') ? ['dependency_downgrade'] : [],
    );
    expect(brief(reverted.open).filter((each) => !each.startsWith('dependency'))).toEqual([
      'complex_function src/old.ts:1',
    ]);
  },
);

test('moving, renaming and reformatting raise nothing, fix nothing, and change no id', async () => {
  const cycle = (other: string, own: string) =>
    `import { ${other} } from './${other}.ts';\nexport const ${own} = () => ${other}();\n`;
  const files = {
    'src/one.ts': branchy('parse', 20) + branchy('idle', 3, false),
    'src/two.ts': branchy('parse', 30).replaceAll('total', 'count') + straight('first', 'text'),
    'src/copy.ts': straight('second', 'text'),
    'src/ping.ts': cycle('pong', 'ping'),
    'src/pong.ts': cycle('ping', 'pong'),
    'test/one.test.ts': testsOf('parse', '../src/one.ts', 3),
  };
  const push = await begin(files);
  const { open, totals } = await push({ 'src/late.ts': branchy('late', 7) });
  expect(open.map(({ rule }) => rule).sort()).toEqual([
    'complex_function',
    'complex_function',
    'dead_function',
    'duplicate_block',
    'import_cycle',
    'untested_function',
  ]);
  expect(totals).toMatchObject({
    complexFunctions: 2,
    duplicatedLines: 32,
    filesInCycles: 2,
    deadFunctions: 1,
    tests: 3,
  });

  const steps: Files[] = [
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, reformat(text)])),
    { 'src/two.ts': null, 'lib/zwei.ts': files['src/two.ts'] },
    { 'src/one.ts': branchy('parse', 20), 'src/copy.ts': branchy('idle', 3, false) + files['src/copy.ts'] },
    { 'src/copy.ts': branchy('idle', 3, false) + straight('renamed', 'text') },
    {
      'src/pong.ts': null,
      'src/back.ts': cycle('ping', 'pong'),
      'src/ping.ts': cycle('pong', 'ping').replace('./pong', './back'),
    },
    { 'test/one.test.ts': null, 'src/one.test.ts': testsOf('parse', './one.ts', 3) },
    {
      'src/late.ts': null,
      'src/one.ts': branchy('late', 7).replace('late(', 'later(') + branchy('parse', 20),
    },
  ];
  for (const [step, changed] of steps.entries()) {
    const now = await push(changed);
    expect([brief(now.introduced), brief(now.fixed), ids(now.open)], `step ${step}`).toEqual([
      [],
      [],
      ids(open),
    ]);
  }
});

test('a finding that takes the place of one that moved away gets an id of its own', async () => {
  const push = await begin({ 'src/a.ts': branchy('parse', 20) });
  const [moved] = (await push({ 'src/a.ts': branchy('parse', 20).replace('parse(', 'decode(') })).open;
  const now = await push({ 'src/b.ts': branchy('parse', 30).replaceAll('total', 'count') });
  expect(new Set(ids(now.open)).size).toBe(2);
  expect(now.open.find(({ path }) => path === 'src/a.ts')?.id).toBe(moved?.id);
});

describe('what a maintainer does not want to hear', () => {
  test.each<[string, Files]>([
    ['a little more complexity', { 'src/old.ts': branchy('old', 24) }],
    ['a complex test', { 'test/hard.test.ts': branchy('hard', 30) }],
    ['a pasted example', { 'examples/sum.ts': straight('again', 'text') }],
    [
      'tests that go with their code',
      { 'src/route.ts': null, 'src/store.ts': null, 'test/route.test.ts': null },
    ],
    [
      'tests that are rewritten',
      {
        'test/route.test.ts': testsOf('route', '../src/route.ts', 4).replaceAll(
          'expect(',
          'assert.ok(1, 2, 3), check(',
        ),
      },
    ],
    ['an upgrade', { 'package.json': packageJson({ zod: '^4.3.0' }) }],
    [
      'a body that moves out of its wrapper',
      {
        'src/old.ts': `${branchy('old', 20).replace('export function old', 'function inner')}export function old(): number {\n  return inner(1);\n}\n`,
      },
    ],
  ])('%s', async (_, files) => {
    expect(brief((await (await begin(BASE))(files)).introduced)).toEqual([]);
  });

  test('copies that are edited in step', async () => {
    const push = await begin({ 'src/a.ts': straight('one', 'text'), 'src/b.ts': straight('two', 'text') });
    expect(
      await push({ 'src/a.ts': straight('one', 'word'), 'src/b.ts': straight('two', 'word') }),
    ).toMatchObject({ introduced: [], fixed: [] });
    const third = await push({ 'src/0.ts': straight('three', 'word') });
    expect(brief(third.introduced)).toEqual(['duplicate_block src/0.ts:1']);
  });

  test('a flat table of cases is listed last, and does not gate', async () => {
    const arms = Array.from({ length: 30 }, (_, at) => `        ${at} => "name ${at}",\n`).join('');
    const table = `pub fn name(code: u32) -> &'static str {\n    match code {\n${arms}        _ => "",\n    }\n}\n`;
    const { introduced } = await (
      await begin(BASE)
    )({ 'src/a.rs': table, 'src/z.ts': branchy('nested', 16) });
    expect(introduced.map(({ message, gates }) => [message, gates])).toEqual([
      ['nested has complexity 16', true],
      ['name has complexity 31, as a flat table of cases', false],
    ]);
  });

  test('a rule that is turned off, or whose threshold is raised', async () => {
    const push = await begin(BASE, {
      rules: { tests_removed: { enabled: false }, complex_function: { max_ccn: 31 } },
    });
    expect(
      (await push({ 'test/route.test.ts': null, 'src/route.ts': branchy('route', 31) })).introduced,
    ).toEqual([]);
  });
});

test.each<[string, string, string, string]>([
  [
    'src/lib.rs',
    'pub fn add() {}\n#[cfg(test)]\nmod tests {\n    fn helper() {}\n',
    '    #[tokio::test]\n    async fn adds() {\n        helper();\n    }\n',
    '}\n',
  ],
  ['tests/test_add.py', 'def helper():\n    pass\n', 'def test_adds():\n    helper()\n', ''],
  ['add_test.go', 'package add\nfunc helper() {}\n', 'func TestAdds(t *testing.T) {\n\thelper()\n}\n', ''],
  [
    'src/test/java/AddTest.java',
    'class AddTest {\n  void helper() {}\n',
    '  @Test\n  void adds() {\n    helper();\n  }\n',
    '}\n',
  ],
  [
    'add.spec.js',
    "describe('add', () => {\n  beforeEach(() => {});\n",
    "  it('adds', async () => {\n    run(() => 1);\n  });\n",
    '});\n',
  ],
])('a test of %s counts, and its helper does not', async (path, head, oneTest, tail) => {
  const push = await begin({ [path]: head + tail });
  expect((await push({ [path]: head + oneTest + tail })).totals.tests).toBe(1);
  expect((await push({ [path]: head + tail })).introduced).toMatchObject([{ rule: 'tests_removed', path }]);
});

test.each<[string, string, string, string]>([
  ['a.test.ts', "it('adds', () => {\n  add();\n});", "'adds', ", "\n  'adds',\n  { retry: 2 },\n  "],
  ['a.test.ts', "it.each([1, 2])('adds', () => {\n  add();\n});", '1, 2', '\n  1,\n  2,\n  3,\n'],
  ['tests/a.rs', '#[test]\n#[cfg(any(a))]\nfn adds() {}', '(a)', `(\n${'a,\n'.repeat(8)})`],
  ['a.test.ts', "function testApp() {}\nit('adds', () => {});", 'testApp', 'makeApp'],
  ['tests/a.rs', 'fn test_config() {}\n#[test]\nfn adds() {}', 'test_config', 'config'],
  ['a_test.go', 'package a\nfunc testSetup() {}\nfunc TestAdds() {}', 'testSetup', 'setup'],
])('no test of %s goes when in %j, %j turns into %j', async (path, text, from, to) => {
  const push = await begin({ [path]: text });
  expect(await push({ [path]: text.replace(from, to) })).toMatchObject({
    introduced: [],
    totals: { tests: 1 },
  });
});

test('a manifest is followed when it moves and changes at once', async () => {
  const manifest = (name: string, zod: string) => packageJson({ zod, pino: '^9.0.0' }, { name });
  const push = await begin({ 'a/package.json': manifest('a', '^4.2.0') });
  const { introduced } = await push({ 'a/package.json': null, 'b/package.json': manifest('b', '^4.1.0') });
  expect(brief(introduced)).toEqual(['dependency_downgrade b/package.json:4']);
  const moved = await push({ 'b/package.json': null, 'c/package.json': manifest('c', '^4.1.0') });
  expect(moved).toMatchObject({ fixed: [], open: [{ id: introduced[0]?.id, path: 'c/package.json' }] });
});

test.each<[string, string, string, boolean | undefined]>([
  ['Cargo.toml', '[dependencies]\nbytes = "1.5"', '[dependencies]\nbytes = { version = "1.4.9" }', true],
  ['Cargo.toml', '[dev-dependencies]\nbytes = "1.5"', '[dev-dependencies]\nbytes = "1"', false],
  ['go.mod', 'module a\nrequire example.org/b v1.5.0', 'module a\nrequire example.org/b v1.4.0', true],
  ['requirements.txt', 'flask==3.1.0', 'flask==3.0.3', true],
  ['requirements.txt', 'flask<4', 'flask', undefined],
  ['requirements.txt', 'flask>=3', 'flask>=3\nflask>=2; python_version < "3.9"', undefined],
])('in %s, from %j to %j', async (path, before, after, gates) => {
  const { introduced } = await (await begin({ [path]: `${before}\n` }))({ [path]: `${after}\n` });
  expect(introduced.map((finding) => finding.gates)).toEqual(gates === undefined ? [] : [gates]);
});

test('a file that can no longer be read fixes nothing, and is named', async () => {
  const push = await begin(BASE);
  const broken = await push({ 'src/old.ts': 'export function old( {{{\n', 'package.json': '{' });
  expect(broken).toMatchObject({ introduced: [], fixed: [] });
  expect(broken.unread.map(({ path }) => path)).toEqual(['package.json', 'src/old.ts']);
  expect(await push(BASE)).toMatchObject({ introduced: [], fixed: [] });
});

test('nor does it fix a cycle or a copy that leads in another file, and their ids outlast it', async () => {
  const file = (own: string, other: string) =>
    `import { ${other} } from './${other}.ts';\n${other}('');\n${straight(own, 'text')}`;
  const push = await begin({ 'src/a.ts': file('a', 'b'), 'src/b.ts': file('b', 'a') });
  const files = { 'src/a.ts': file('a', 'c'), 'src/c.ts': file('c', 'a') };
  const { open } = await push({ ...files, 'src/b.ts': null });
  expect(open.map(({ rule }) => rule)).toEqual(['import_cycle', 'duplicate_block']);
  for (const path of Object.keys(files)) {
    expect(await push({ [path]: 'export const = {{{ (\n' }), path).toMatchObject({ fixed: [], open: [] });
    const mended = await push(files);
    expect([mended.introduced, ids(mended.open)], path).toEqual([[], ids(open)]);
  }
});

test('the tests of a deleted file are removed, even if it was read only in part', async () => {
  const push = await begin({ 'a.test.ts': `${testsOf('add', './a.ts', 2)}const = ;\n` });
  expect(brief((await push({ 'a.test.ts': null })).introduced)).toEqual(['tests_removed a.test.ts:2']);
});

test('source in a language that is not read is named, and other files are not', async () => {
  const push = await begin(BASE);
  const { unread } = await push({
    'src/App.kt': 'fun main() {}',
    'pom.xml': '<project/>',
    'notes.md': 'Words.',
  });
  expect(unread.map(({ path }) => path)).toEqual(['pom.xml', 'src/App.kt']);
});

test.each<[string, string | undefined]>([
  ['// nornir-allow: complex_function a parser\n', 'a parser'],
  ['/* Nornir-Allow: dead_function, complex_function: a parser */\r\n// More words.\r\n', 'a parser'],
  ['// nornir-allow: dead_function another rule\n', undefined],
  ['// nornir-allow: complex_function not this one\nexport const far = 1;\n', undefined],
  ["export const text = 'nornir-allow: complex_function no comment';\n", undefined],
])('above a function, %j', async (above, reason) => {
  const { open } = await (await begin({}))({ 'src/a.ts': above + branchy('parse', 20) });
  expect(open.map(({ acceptance }) => acceptance?.reason)).toEqual([reason]);
});

test.each([
  ['a.py', '# ALLOW\n@route(\n    "/",\n)\n@cache\ndef f(x):\n    return x and 1\n'],
  ['src/a.rs', '// ALLOW\n#[cfg(any(\n    unix,\n))]\npub fn f(x: bool) -> bool { x && x }\n'],
])('in %s a comment holds across an attribute of several lines, and no further', async (path, text) => {
  const push = await begin({}, { rules: { complex_function: { max_ccn: 1 } } });
  const next = text.replace(/.*ALLOW\n/, '').replace(' f(', ' g(');
  const { open } = await push({ [path]: text.replace('ALLOW', 'nornir-allow: complex_function why') + next });
  expect(open.map(({ accepted }) => accepted)).toEqual([true, false]);
});

test('a trailer starts its line', () => {
  expect(
    allowancesInMessage(
      'Say Nornir-Allow: import_cycle no\r\n\r\nNornir-Allow: tests_removed moved to e2e\r\n',
    ),
  ).toEqual([{ rules: ['tests_removed'], reason: 'moved to e2e' }]);
});
