import { readFileSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { CheckResult } from '../../shared/contract/check.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { MAX_FILE_BYTES } from '../republish/skip-rules.ts';
import { cloneOf, createProject, dead } from './check.fixture.ts';
import { type CheckOptions, check } from './check.ts';
import { readCache, writeCache } from './parse-cache.ts';

const pathsOf = ({ introduced }: CheckResult) => introduced.map(({ path }) => path).sort();

function contentsOf(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((path) => [path, statSync(join(dir, path)).isFile() && readFileSync(join(dir, path), 'base64')]);
}

test('a working tree counts with its commits and its staged, edited and untracked files, and is left as it was', async () => {
  const repo = createProject();
  repo.git('switch', '--create', 'topic');
  repo.commit('Work', { 'src/committed.rs': dead('committed') });
  repo.git('switch', 'main');
  repo.commit("Another's work", { 'src/theirs.rs': dead('theirs') });
  repo.git('switch', 'topic');
  repo.git('config', 'core.splitIndex', 'true');
  repo.write({ 'src/staged.rs': dead('staged') });
  repo.git('add', '.');
  repo.write({
    'src/lib.rs': dead('edited'),
    'src/old.rs': 'pub fn old() -> u32 { 1 }\n',
    'å 文.py': 'def _untracked():\n    pass\n',
    'src/ignored.rs': dead('ignored'),
    'src/allowed.rs': `// nornir-allow: dead_function for the next step\n${dead('allowed')}`,
    'src/huge.rs': '\n'.repeat(MAX_FILE_BYTES + 1),
    'package.json': '\n'.repeat(MAX_FILE_BYTES + 1),
    'src/broken.rs': 'pub fn ((( {\n',
  });
  createRepository(join(repo.dir, 'nested')).write({ 'inner.rs': dead('inner') });
  const before = contentsOf(repo.dir);

  const result = await check(join(repo.dir, 'src'), {});
  expect(pathsOf(result)).toEqual([
    'src/allowed.rs',
    'src/committed.rs',
    'src/lib.rs',
    'src/staged.rs',
    'å 文.py',
  ]);
  expect(result).toMatchObject({
    passed: false,
    head: null,
    base: repo.git('merge-base', 'main', 'topic'),
    baseRef: 'main',
    fixed: [{ path: 'src/old.rs' }],
    unread: [{ path: 'src/broken.rs' }, { path: 'package.json' }, { path: 'src/huge.rs' }],
  });
  expect(result.introduced.filter(({ accepted }) => accepted)).toMatchObject([{ path: 'src/allowed.rs' }]);
  expect(contentsOf(repo.dir)).toEqual(before);
  expect(pathsOf(await check(repo.dir, { head: 'topic' }))).toEqual(['src/committed.rs']);
  expect(pathsOf(await check(repo.dir, { base: 'topic', head: 'main' }))).toEqual(['src/theirs.rs']);
});

test('an edit is seen that kept the size and the time of a file as new as the index', async () => {
  const repo = createProject();
  repo.git('config', 'core.trustCtime', 'false');
  const save = (text: string) => {
    repo.write({ 'src/lib.rs': text });
    utimesSync(join(repo.dir, 'src/lib.rs'), 1e9, 1e9);
  };
  save(`pub ${dead('quick')}`);
  repo.commit('Publish');
  utimesSync(join(repo.dir, '.git/index'), 1e9, 1e9);
  save(`    ${dead('quick')}`);
  expect(pathsOf(await check(repo.dir, {}))).toEqual(['src/lib.rs']);
});

test("outside a sparse checkout's patterns, a new or edited file counts and an absent one is not deleted", async () => {
  const repo = createProject();
  repo.git('sparse-checkout', 'set', '--cone', '--sparse-index', 'docs');
  repo.write({ 'src/lib.rs': dead('edited'), 'src/new.rs': dead('fresh') });
  const before = contentsOf(repo.dir);
  const result = await check(repo.dir, {});
  expect([pathsOf(result), result.files]).toEqual([['src/lib.rs', 'src/new.rs'], 2]);
  expect(contentsOf(repo.dir)).toEqual(before);
});

test('a linked worktree and a clone give the same finding, also with SHA-256 and before the first commit', async () => {
  const repo = createProject(join(temporaryFolder(), 'engine'), '--object-format=sha256');
  const [linked, clone] = [temporaryFolder(), temporaryFolder()];
  repo.git('clone', '--quiet', '--template=', '.', clone);
  repo.git('worktree', 'add', '--detach', linked);
  for (const dir of [linked, clone]) writeFileSync(join(dir, 'src/new.rs'), dead('fresh'));
  const { introduced } = await check(linked, {});
  expect(introduced).toMatchObject([{ repo: 'engine', path: 'src/new.rs' }]);
  expect(await check(clone, { base: '0'.repeat(64) })).toMatchObject({ baseRef: 'origin/main', introduced });
  expect(await check(repo.dir, {})).toMatchObject({ passed: true, files: 0 });

  const unborn = createRepository();
  unborn.write({ 'src/new.rs': dead('fresh') });
  expect(await check(unborn.dir, {})).toMatchObject({ base: null, introduced: [{ path: 'src/new.rs' }] });
});

test('the default base is found whatever the branches and tags are called', async () => {
  const repo = createProject();
  repo.git('switch', '--create', 'fix-broken-link');
  repo.commit('Work', { 'src/new.rs': dead('fresh') });
  repo.git('tag', 'main');
  expect(await check(repo.dir, {})).toMatchObject({ baseRef: 'main', passed: false });

  repo.git('remote', 'add', 'origin', repo.url);
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD^');
  repo.git('branch', 'origin/main');
  expect(await check(repo.dir, {})).toMatchObject({ baseRef: 'origin/main', passed: false });
});

test('a trailer counts in a branch whose merge is not yet committed', async () => {
  const repo = createProject();
  repo.git('switch', '--create', 'topic');
  repo.commit('Work\n\nNornir-Allow: dead_function for the next step', { 'src/new.rs': dead('fresh') });
  repo.git('switch', 'main');
  repo.git('merge', '--no-ff', '--no-commit', 'topic');
  expect(await check(repo.dir, {})).toMatchObject({ passed: true, introduced: [{ accepted: true }] });
});

test('what cannot be looked at is refused with a remedy', async () => {
  const refused = (folder: string, options: CheckOptions, remedy: string) =>
    expect(check(folder, options)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringContaining(remedy),
    });
  const repo = createProject();
  repo.git('branch', 'topic');
  repo.commit('Ours', { 'src/lib.rs': '// ours\n', 'src/ours.rs': dead('ours') });
  repo.git('switch', 'topic');
  repo.commit('Theirs', { 'src/lib.rs': '// theirs\n' });
  repo.git('config', 'uploadpack.allowFilter', 'true');

  await refused(temporaryFolder(), {}, 'Run this inside');
  for (const base of ['nowhere', '', '--all', '^main']) await refused(repo.dir, { base }, 'names no commit');
  await refused(repo.dir, { head: 'main:src' }, '--head: "main:src"');
  const shallow = cloneOf(repo, '--depth=1', '--no-single-branch');
  for (const base of ['HEAD^', 'origin/main']) await refused(shallow, { base }, 'git fetch --unshallow');
  await refused(cloneOf(repo, '--filter=blob:none'), { base: 'origin/main' }, 'without --filter');
  await refused(cloneOf(repo, '--bare'), {}, 'with --head');

  expect(() => repo.git('merge', 'main')).toThrow();
  await refused(repo.dir, {}, 'src/lib.rs is in conflict');
  repo.git('add', '.');
  repo.write({ 'src/lib.rs': '// both\n' });
  expect(await check(repo.dir, {})).toMatchObject({ passed: true, files: 1 });

  repo.git('branch', '--move', 'main', 'trunk');
  await refused(repo.dir, {}, 'no upstream or default branch');
});

test('a file that is saved as UTF-16 is named as unread, and fixes nothing', async () => {
  const repo = createProject();
  const text = 'def _unused():\n    pass\n';
  repo.commit('Add', { 'a.py': text });
  writeFileSync(join(repo.dir, 'a.py'), `\uFEFF${text}`, 'utf16le');
  expect(await check(repo.dir, { base: 'HEAD' })).toMatchObject({
    fixed: [],
    unread: [{ path: 'a.py', reason: 'not UTF-8 text' }],
  });
});

test('checks share the cache, at once and after damage, and do without one that cannot be written', async () => {
  const repo = createProject();
  repo.write({ 'src/new.rs': dead('fresh') });
  const [first, second] = await Promise.all([check(repo.dir, {}), check(repo.dir, {})]);
  expect([pathsOf(first), second]).toEqual([['src/new.rs'], first]);
  const folder = join(process.env.NORNIR_CACHE!, 'check');
  const [name, ...others] = readdirSync(folder);
  expect(others).toEqual([]);
  const file = join(folder, name!);
  const renamed = (bytes: Buffer) =>
    Buffer.from(bytes.toString('latin1').replaceAll('fresh', 'stale'), 'latin1');

  // A kept parse is used, unless its checksum is wrong.
  await writeCache(file, renamed((await readCache(file))!));
  expect((await check(repo.dir, {})).introduced[0]?.message).toContain('stale');
  writeFileSync(file, '\0', { flag: 'a' });
  expect(await check(repo.dir, {})).toEqual(first);

  repo.write({ 'src/new.rs': null, 'src/other.rs': dead('other') });
  expect(pathsOf(await check(repo.dir, {}))).toEqual(['src/other.rs']);
  vi.stubEnv('NORNIR_CACHE', file);
  expect(await check(repo.dir, {})).toMatchObject({
    passed: false,
    notes: [expect.stringContaining('not kept')],
  });
});

test('the cache is written again only for a new base, or for many files', async () => {
  const repo = createProject();
  const folder = join(process.env.NORNIR_CACHE!, 'check');
  const cacheAfterCheck = async () => {
    await check(repo.dir, {});
    return statSync(join(folder, readdirSync(folder)[0]!)).ino;
  };
  const first = await cacheAfterCheck();
  repo.write({ 'src/a.rs': dead('a') });
  expect(await cacheAfterCheck()).toBe(first);
  repo.write({ 'src/b.rs': dead('b'), 'src/c.rs': dead('c'), 'src/d.rs': dead('d') });
  const second = await cacheAfterCheck();
  expect(second).not.toBe(first);
  repo.commit('Work', { 'src/e.rs': dead('e') });
  expect(await cacheAfterCheck()).not.toBe(second);
});

test('the cache drops its oldest files to stay within its size', async () => {
  const folder = temporaryFolder();
  for (const [at, name] of ['c', 'a', 'b'].entries()) {
    await writeCache(join(folder, `${name}.parses`), Buffer.alloc(100), 250);
    utimesSync(join(folder, `${name}.parses`), at, at);
  }
  await expect(writeCache(join(folder, 'd.parses'), Buffer.alloc(300), 250)).rejects.toThrow('larger');
  expect(readdirSync(folder).sort()).toEqual(['a.parses', 'b.parses']);
});

test('a member is found by a remote, however its address is written', async () => {
  const repo = createProject();
  repo.git('remote', 'add', 'upstream', 'https://me@Example.org/team/engine');
  const workspace = join(temporaryFolder(), 'team.toml');
  const list = (git: string) =>
    writeFileSync(workspace, `[workspace]\nname = "team"\n[repos.core]\ngit = "${git}"\n`);
  const where = { workspace, data: temporaryFolder() };
  list('git@example.org:team/engine.git');
  expect(await check(repo.dir, where)).toMatchObject({ repo: 'core', workspace });
  list('git@example.org:other/engine.git');
  await expect(check(repo.dir, where)).rejects.toThrow('Name the member with --repo');
  expect(await check(repo.dir, { ...where, repo: 'core' })).toMatchObject({ repo: 'core' });
});

test("in a workspace it takes the settings, the others' manifests and the acceptances, and agrees with changes", async () => {
  const { repos, dataDir, start } = createWorkspace(
    ['base', 'app'],
    '[findings.dead_function]\nenabled = false\n',
  );
  const { base, app } = repos;
  const requiring = (name: string, version: string) => ({
    'Cargo.toml': `[package]\nname = "${name}"\n[dependencies]\nserde = "${version}"\n`,
  });
  base.commit('Require', requiring('base', '2'));
  app.commit('Require', requiring('app', '2'));
  const lowered = app.commit('Lower', { ...requiring('app', '1'), 'src/new.rs': dead('fresh') });
  const raised = app.commit('Raise', requiring('app', '2'));
  const checkOf = (head: string) => check(app.dir, { base: `${head}^`, head, data: dataDir });
  expect(await checkOf(lowered)).toMatchObject({
    introduced: [{ rule: 'dependency_downgrade' }],
    notes: [expect.stringContaining('not checked against base')],
  });

  const { request } = await start();
  await request('chain.sync', {});
  await request('changes.workOut', {});
  for (const commit of [raised, lowered]) {
    const { introduced, fixed } = (await request('changes.get', { repo: 'app', commit }))!;
    expect([...introduced, ...fixed].map(({ rule }) => rule)).toEqual([
      'dependency_downgrade',
      'version_skew',
    ]);
    expect(await checkOf(commit)).toMatchObject({ introduced, fixed, notes: [], passed: commit === raised });
  }
  for (const { id } of (await checkOf(lowered)).introduced)
    await request('findings.accept', { id, reason: 'A bug in 2' });
  expect(await checkOf(lowered)).toMatchObject({ passed: true });
});
