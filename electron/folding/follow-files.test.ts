import { expect, test } from 'vitest';
import { type TestRepository, createRepository } from '../git/repository.fixture.ts';
import { freshTables } from '../republish/ingest.fixture.ts';

const text = (word: string, lines = 20): string =>
  Array.from({ length: lines }, (_, n) => `${word} ${n}\n`).join('');

/** The subjects of each file's commits, by its path; a file that is gone has its last path in brackets. */
async function histories(repository: TestRepository): Promise<Record<string, string>> {
  const { commits, file_changes } = await freshTables(repository);
  const entries = Array.from(Map.groupBy(file_changes, ({ file }) => file).values(), (changes) => {
    expect(new Set(changes.map(({ path }) => path)).size).toBe(1);
    const { path, atHead } = changes[0]!;
    return [atHead ? path : `(${path})`, changes.map(({ commit }) => commits[commit]!.subject).join(' ')];
  });
  expect(new Set(entries.map(([path]) => path)).size).toBe(entries.length);
  return Object.fromEntries(entries);
}

function forked(onMain: (repository: TestRepository) => void, onSide: (repository: TestRepository) => void) {
  const repository = createRepository();
  repository.commit('add', { a: text('a') });
  repository.git('checkout', '-b', 'side');
  onSide(repository);
  repository.git('checkout', 'main');
  onMain(repository);
  repository.merge('side');
  return repository;
}

const edit = (repository: TestRepository) => repository.commit('edit', { a: text('a', 21) });
const moveTo = (path: string) => (repository: TestRepository) => {
  repository.rename('a', path);
  repository.commit(`to-${path}`);
};

test("renames, also with edits, give one history under today's path, as git log --follow does", async () => {
  const repository = createRepository();
  repository.commit('add', { a: text('a') });
  moveTo('b')(repository);
  repository.commit('to-c', { b: null, 'dir/c': text('a', 23) });
  expect(await histories(repository)).toEqual({ 'dir/c': 'add to-b to-c' });
  expect(repository.git('log', '--follow', '--format=%s', 'dir/c')).toBe('to-c\nto-b\nadd');
  expect((await freshTables(repository)).file_changes).toMatchObject([
    { status: 'added', pathThen: 'a', added: 20, deleted: 0 },
    { status: 'renamed', pathThen: 'b', added: 0, deleted: 0 },
    { status: 'renamed', pathThen: 'dir/c', added: 3, deleted: 0 },
  ]);
});

test('a path that is deleted and added again keeps its history; one that was renamed away does not', async () => {
  const repository = createRepository();
  repository.commit('add', { a: text('a'), x: text('x') });
  repository.commit('delete', { x: null });
  moveTo('b')(repository);
  repository.commit('again', { a: text('new'), x: text('other') });
  expect(await histories(repository)).toEqual({ b: 'add to-b', a: 'again', x: 'add delete again' });
});

test('a file renamed onto the path of a deleted one brings only its own history', async () => {
  const repository = createRepository();
  repository.commit('old', { b: text('b') });
  repository.commit('add', { a: text('a') });
  repository.commit('delete', { b: null });
  moveTo('b')(repository);
  expect(await histories(repository)).toEqual({ b: 'add to-b', '(b)': 'old delete' });
});

test('an edit on one branch joins a rename on the other, whichever comes first', async () => {
  expect(await histories(forked(moveTo('b'), edit))).toEqual({ b: 'add to-b edit' });
  expect(await histories(forked(edit, moveTo('b')))).toEqual({ b: 'add edit to-b' });
});

test("a branch's edit belongs to the file that it saw, although the path has been reused", async () => {
  const moveAndReuse = (repository: TestRepository) => {
    moveTo('b')(repository);
    repository.commit('reuse', { a: text('new') });
  };
  expect(await histories(forked(moveAndReuse, edit))).toEqual({ b: 'add to-b edit', a: 'reuse' });
});

test('the same file added on two branches is one file', async () => {
  const add = (subject: string) => (repository: TestRepository) =>
    repository.commit(subject, { n: text('n') });
  const repository = forked(add('first'), add('picked'));
  repository.rename('n', 'm');
  repository.commit('to-m');
  expect(await histories(repository)).toEqual({ a: 'add', m: 'first picked to-m' });
});

test('two files that survive from one are two files, and share no change', async () => {
  expect(await histories(forked(moveTo('b'), moveTo('c')))).toEqual({ b: 'to-b', c: 'add to-c' });
});

test('unrelated histories that once used the same path stay apart', async () => {
  const repository = createRepository();
  repository.commit('ours', { a: text('ours') });
  repository.git('checkout', '--orphan', 'other');
  repository.commit('theirs', { a: text('theirs') });
  moveTo('other/a')(repository);
  repository.git('checkout', 'main');
  repository.merge('other');
  expect(await histories(repository)).toEqual({ a: 'ours', 'other/a': 'theirs to-other/a' });
  expect((await freshTables(repository)).commits.map(({ isMerge }) => isMerge)).toEqual([
    false,
    false,
    false,
    true,
  ]);
});
