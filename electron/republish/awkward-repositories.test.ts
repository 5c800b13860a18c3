import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { readBlob } from '../git/read-blobs.ts';
import { type TestRepository, createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import { createIngest, freshTables, memberOf } from './ingest.fixture.ts';

afterEach(() => vi.unstubAllEnvs());

const PYTHON =
  '"""Räknar 文."""\n\n\ndef _unused(n):\n    note = """a\n    b"""\n    return note if n else 0\n';
const lines = (count: number, word = 'line'): string =>
  Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('');

async function build(repository: TestRepository, exclude: string[] = []) {
  const ingest = createIngest();
  const member = memberOf(repository, { exclude });
  const again = async () => {
    const publication = await ingest.publish(member);
    const tables = ingest.tables();
    const skipped = Object.fromEntries(tables.files.map((file) => [file.path, file.skipped]));
    return { ...tables, publication, skipped, rows: ingest.fold(), again, dataDir: ingest.dataDir };
  };
  return again();
}

const pathsOf = (rows: readonly object[] = []) => rows.map((row) => (row as { path: string }).path).sort();

test('no commits yet: every fold has no rows, until the first push', async () => {
  const repository = createRepository();
  const empty = await build(repository);
  expect(empty.publication.head).toBeNull();
  expect(Object.values(empty.rows).flat()).toEqual([]);

  const head = repository.commit('Start', { 'a.py': PYTHON });
  expect((await empty.again()).rows.change_risk).toMatchObject([{ commit: head }]);
});

test('submodules and symlinks are listed, and never read or followed', async () => {
  const repository = createRepository();
  const outside = join(temporaryFolder(), 'outside.py');
  writeFileSync(outside, PYTHON);
  for (const name of ['link.py', '.mailmap', 'package.json'])
    symlinkSync(outside, join(repository.dir, name));
  const gitmodules = '[submodule "known"]\npath = known\nurl = ./nowhere\nignore = all\n';
  repository.commit('Start', { '.gitmodules': gitmodules });
  for (const path of ['known', 'stray.rs'])
    repository.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},${path}`);
  repository.git('commit', '-m', 'Add submodules');

  const built = await build(repository);
  expect(built.skipped).toEqual({
    '.gitmodules': null,
    '.mailmap': 'symlink',
    'link.py': 'symlink',
    'package.json': 'symlink',
    known: 'submodule',
    'stray.rs': 'submodule',
  });
  expect(built.symbol_facts).toEqual([]);
  expect(pathsOf(built.rows.code_age)).toEqual(['.gitmodules']);

  // The very same blob, as a plain file.
  rmSync(join(repository.dir, 'link.py'));
  repository.commit('Unlink', { 'link.py': outside });
  expect((await built.again()).skipped['link.py']).toBeNull();
});

test('an odd path is the same in every table, also across a rename', async () => {
  const paths = [
    'a b.py',
    `"q'.py`,
    'back\\slash.py',
    'tab\t1\t.py',
    'new\nline.py',
    'å/文.py',
    '-rf.py',
    ':colon.py',
    '{a => b}.py',
    '\uFEFFbom.py',
  ].sort();
  const repository = createRepository();
  const source = (path: string) => PYTHON + lines(20, `# ${JSON.stringify(path)}`);
  repository.commit('Start', {
    '.gitattributes': '*.gen linguist-generated\n',
    ...Object.fromEntries(paths.map((path) => [`${path}\n.old`, source(path)])),
  });
  repository.commit(
    'Rename',
    Object.fromEntries(
      paths.flatMap((path) => [
        [`${path}\n.old`, null],
        [path, source(path)],
      ]),
    ),
  );

  const { files, file_changes, symbol_facts, rows } = await build(repository);
  const odd = (table?: readonly object[]) => pathsOf(table).filter((path) => path !== '.gitattributes');
  expect(odd(file_changes)).toEqual(paths.flatMap((path) => [path, path]));
  for (const table of [
    files,
    symbol_facts,
    rows.git_heat,
    rows.hotspots,
    rows.ownership,
    rows.code_age,
    rows.complexity,
  ]) {
    expect(odd(table)).toEqual(paths);
  }
});

test('paths that are not UTF-8 stay apart, from each other and from those that look like them', async () => {
  const repository = createRepository();
  const names = ['caf\\351.py', 'caf\\350.py', 'caf\\357\\277\\275E9.py', 'caf\\303\\251.py'];
  const changes = names.map((name) => `M 100644 inline "${name}"\ndata 6\nx = 1\n`).join('');
  repository.pipe(
    `commit refs/heads/main\ncommitter bot <bot@example.org> 1 +0000\ndata 0\n${changes}`,
    'fast-import',
  );
  const { files, file_changes } = await freshTables(repository);
  expect(new Set(pathsOf(files)).size).toBe(4);
  expect(pathsOf(files)).toEqual(expect.arrayContaining(['café.py', 'caf\uFFFDE9.py']));
  expect(pathsOf(file_changes)).toEqual(pathsOf(files));
});

test('a subject or a name that looks like log output changes nothing', async () => {
  const subjects = ['12\t3\tfake.rs', ':100644 100644 aaaaaaa bbbbbbb M', 'a'.repeat(40), '', '%H%x00\u001e'];
  const repository = createRepository();
  subjects.forEach((subject, n) =>
    repository.commit(subject, n % 2 ? {} : { a: lines(n + 1) }, { author: '1\t2\tx <Bot@Example.org>' }),
  );
  const { commits, file_changes } = await freshTables(repository);
  expect(commits).toMatchObject(
    subjects.map((subject) => ({ subject, authors: [{ name: '1\t2\tx', email: 'bot@example.org' }] })),
  );
  expect(file_changes.map(({ commit, path, added }) => [commit, path, added])).toEqual([
    [0, 'a', 1],
    [2, 'a', 2],
    [4, 'a', 2],
  ]);
});

test("a binary file's commits count, and it has no line counts", async () => {
  const repository = createRepository();
  repository.commit('Start', { 'logo.png': '\0\n\n' });
  repository.commit('Redraw', { 'logo.png': '\0\0\n' });
  const { files, file_changes, rows, dataDir } = await build(repository);
  expect(files).toMatchObject([{ skipped: 'binary', bytes: 3, lines: null }]);
  expect(file_changes).toMatchObject([0, 1].map((commit) => ({ commit, added: null, deleted: null })));
  expect(rows.churn).toMatchObject([{ commits: 2, added: 0, deleted: 0 }]);
  expect(await readBlob(mirrorDir(dataDir, 'app'), files[0]!.blob)).toEqual(Buffer.from('\0\0\n'));
  await expect(readBlob(mirrorDir(dataDir, 'app'), '1'.repeat(40))).rejects.toThrow();
});

test('each change is counted once, through renames and merges of related and unrelated histories', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'a.py': lines(10, '#') });
  repository.git('checkout', '-b', 'side');
  repository.commit('Edit', { 'a.py': lines(12, '#') });
  repository.git('checkout', '--orphan', 'other');
  repository.commit('Elsewhere', { 'a.py': null, c: lines(100) });
  repository.git('checkout', 'main');
  repository.commit('Rename', { 'a.py': null, 'b.py': lines(10, '#') });
  repository.merge('side');
  repository.merge('other');
  const { rows } = await build(repository);
  expect(rows.churn).toMatchObject([{ commits: 6, added: 112, deleted: 0 }]);
  expect(rows.change_risk).toHaveLength(4);
  expect(Object.fromEntries(rows.git_heat!.map((row) => [row.path, row.commits_total]))).toEqual({
    'b.py': 3,
    c: 1,
  });
});

test('after a reset, a force-push and the loss of every commit, the old commits are gone', async () => {
  const repository = createRepository();
  const first = repository.commit('Start', { 'a.py': PYTHON });
  repository.commit('Doomed', { 'b.py': PYTHON });
  const { again } = await build(repository);

  repository.git('reset', '--hard', first);
  expect(await again()).toMatchObject(await freshTables(repository));
  repository.git('commit', '--amend', '-m', 'Rewritten');
  expect((await again()).rows.change_risk).toMatchObject([{ commit: repository.head() }]);
  repository.git('update-ref', '-d', 'refs/heads/main');
  expect(await again()).toMatchObject({ commits: [], file_changes: [], files: [], tokens: [] });
});

test('a .mailmap that is added, changed or removed maps the whole history anew', async () => {
  const repository = createRepository();
  repository.commit('Start', { a: 'a\n' }, { author: 'old laptop <Old@example.org>' });
  const { again } = await build(repository);
  const firstAuthorWith = async (mailmap: string | null) => {
    repository.commit('Map', { '.mailmap': mailmap });
    const { commits, rows } = await again();
    return [commits[0]?.authors[0].email, rows.ownership?.find(({ path }) => path === 'a')?.main_author];
  };
  expect(await firstAuthorWith('Maintainer <New@example.org> <old@example.org>\n')).toEqual([
    'new@example.org',
    'Maintainer',
  ]);
  expect(await firstAuthorWith('Granskare Å <old@example.org>\r\n')).toEqual([
    'old@example.org',
    'Granskare Å',
  ]);
  expect(await firstAuthorWith(null)).toEqual(['old@example.org', 'old laptop']);
});

test('a shallow source works, is marked, and is followed as it deepens', async () => {
  const origin = createRepository();
  for (const n of [1, 2, 3, 4]) origin.commit(`Step ${n}`, { a: lines(n) });
  const shallow = createRepository();
  shallow.git('pull', '--depth=2', origin.url, 'main');
  const built = await build(shallow);
  expect([built.publication.partialHistory, built.commits.length]).toEqual([true, 2]);

  for (const [deepen, isPartial, commits] of [
    ['--deepen=1', true, 4],
    ['--unshallow', false, 6],
  ] as const) {
    shallow.git('fetch', deepen, origin.url, 'main');
    shallow.commit('More');
    const deeper = await built.again();
    expect([deeper.publication.partialHistory, deeper.commits.length]).toEqual([isPartial, commits]);
    expect(deeper).toMatchObject(await freshTables(shallow));
  }
});

test('odd dates give no crash, no negative age and only four-digit years', async () => {
  const repository = createRepository();
  const dates = [
    '0 +0000',
    '99999999999999 +0000',
    '-5 +0000',
    'never',
    '18446744073709551617 +9999',
    '4102444800 -1200',
    '1700000000 +0000',
  ];
  dates.forEach((date, n) => {
    repository.write({ [`f${n}.py`]: PYTHON });
    repository.git('add', '.');
    const parent = n > 0 ? `parent ${repository.head()}\n` : '';
    const who = `bot <bot@example.org> ${date}`;
    const commit = `tree ${repository.git('write-tree')}\n${parent}author ${who}\ncommitter ${who}\n\nStep\n`;
    repository.git(
      'update-ref',
      'HEAD',
      repository.pipe(commit, 'hash-object', '-w', '-t', 'commit', '--literally', '--stdin'),
    );
  });
  const { commits, rows } = await build(repository);
  expect(commits.map(({ committedAtMs }) => new Date(committedAtMs).toISOString())).toEqual(
    dates.map(() => expect.stringMatching(/^\d{4}-/)),
  );
  expect(rows.code_age).toHaveLength(dates.length);
  for (const { age_days } of rows.code_age!) expect(age_days).toBeGreaterThanOrEqual(0);
  for (const { week } of rows.churn!) expect(week).toMatch(/^\d{4}-W\d\d$/);
});

test("the user's git configuration and variables, and the source's replace refs, change nothing", async () => {
  const repository = createRepository();
  const first = repository.commit('Start', { 'å.py': PYTHON + lines(20, '#') });
  const second = repository.commit('Räkna', { 'å.py': null, 'b.py': PYTHON + lines(21, '#') });
  repository.commit('More', { '.gitattributes': '*.md linguist-generated\n' });
  const clean = await freshTables(repository);
  expect(clean.commits).toHaveLength(3);

  repository.git('replace', '--graft', second);
  const home = temporaryFolder();
  mkdirSync(join(home, 'hooks'));
  mkdirSync(join(home, 'git'));
  writeFileSync(join(home, 'hooks/reference-transaction'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  writeFileSync(join(home, 'git/attributes'), '* -diff linguist-vendored\n');
  writeFileSync(join(home, 'mailmap'), 'Impostor <developer@example.org>\n');
  writeFileSync(join(home, 'grafts'), `${second}\n`);
  writeFileSync(
    join(home, '.gitconfig'),
    `[core]\nhooksPath = ${home}/hooks\nbigFileThreshold = 1\nabbrev = 5\n[diff]\nrenames = false\nalgorithm = patience
[log]\nshowRoot = false\nshowSignature = true\n[color]\nui = always\n[i18n]\nlogOutputEncoding = latin1
[mailmap]\nfile = ${home}/mailmap\n[init]\ntemplateDir = ${home}\n[safe]\nbareRepository = explicit
[fetch]\nprune = true\npruneTags = true\nrecurseSubmodules = true\n[transfer]\nfsckObjects = true\n`,
  );
  const variables = {
    HOME: home,
    XDG_CONFIG_HOME: home,
    LANG: 'sv_SE.ISO-8859-1',
    GIT_CONFIG_GLOBAL: join(home, '.gitconfig'),
    GIT_DIR: join(createRepository().dir, '.git'),
    GIT_WORK_TREE: home,
    GIT_INDEX_FILE: join(home, 'mailmap'),
    GIT_OBJECT_DIRECTORY: home,
    GIT_QUARANTINE_PATH: home,
    GIT_GRAFT_FILE: join(home, 'grafts'),
    GIT_NAMESPACE: 'other',
    GIT_DEFAULT_HASH: 'sha256',
    GIT_EXTERNAL_DIFF: 'false',
    GIT_ATTR_SOURCE: first,
    GIT_TRACE: '1',
    GIT_CONFIG_PARAMETERS: "'diff.renames=false'",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(await freshTables(repository)).toEqual(clean);
});

describe('files that stay out of the lenses', () => {
  const GENERATED = `# Generated by a tool. Do not edit.\n${PYTHON}`;

  test('are listed with the reason', async () => {
    const repository = createRepository();
    repository.commit('Start', {
      'own.py': PYTHON,
      'vendor/lib.py': PYTHON,
      'vendor/package.json': '{"name": "theirs", "version": "1.0.0"}',
      'stubs.py': GENERATED,
      'bundle.js': 'function a(){};'.repeat(200),
      'huge.py': Buffer.alloc(50 * 2 ** 20, 'x = 1\n'),
    });
    const { skipped, rows, files, manifest_deps } = await build(repository);
    expect(skipped).toEqual({
      'own.py': null,
      'vendor/lib.py': 'vendored',
      'vendor/package.json': 'vendored',
      'stubs.py': 'generated',
      'bundle.js': 'minified',
      'huge.py': 'oversized',
    });
    expect(files).toContainEqual(
      expect.objectContaining({ path: 'huge.py', bytes: 50 * 2 ** 20, lines: null }),
    );
    expect(manifest_deps).toEqual([]);
    for (const lens of ['hotspots', 'ownership', 'code_age', 'complexity', 'dead_code']) {
      expect(pathsOf(rows[lens]), lens).toEqual(['own.py']);
    }
  });

  test('are decided first by `exclude` and .gitattributes, also when those change later', async () => {
    const repository = createRepository();
    repository.commit('Start', {
      'vendor/ours.py': PYTHON,
      'vendor/x.py': PYTHON,
      'stubs.py': GENERATED,
      'ext/a.py': PYTHON,
      'ext/b.py': PYTHON,
    });
    const { again } = await build(repository, ['vendor/x.py']);
    repository.commit('Describe', {
      '.gitattributes':
        'vendor/** -linguist-vendored\r\nstubs.py linguist-generated=false\r\next/** linguist-vendored\r\n',
      'ext/.gitattributes': 'b.py !linguist-vendored linguist-generated=true\n',
    });
    expect((await again()).skipped).toMatchObject({
      'vendor/ours.py': null,
      'vendor/x.py': 'excluded',
      'stubs.py': null,
      'ext/a.py': 'vendored',
      'ext/b.py': 'generated',
    });
    repository.commit('Undo', { 'ext/.gitattributes': null });
    expect((await again()).skipped['ext/b.py']).toBe('vendored');
  });
});

test('source with a byte order mark or CRLF has the same facts and line numbers', async () => {
  const repository = createRepository();
  repository.commit('Start', {
    'a.py': PYTHON,
    'b.py': `\uFEFF${PYTHON}`,
    'c.py': PYTHON.replaceAll('\n', '\r\n'),
  });
  const { symbol_facts, tokens, files, rows } = await build(repository);
  for (const table of [symbol_facts, tokens])
    expect(table.map(({ facts }) => facts)).toEqual(files.map(() => table[0]?.facts));
  expect(files).toMatchObject(files.map(() => ({ lines: 7, problem: null })));
  expect(rows.complexity).toMatchObject(files.map(() => ({ function: '_unused', line: 4, ccn: 2 })));
});
