import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type DiffLimits, readCommitText, readDiff } from './read-diff.ts';
import { type Files, createRepository } from './repository.fixture.ts';

const ROOMY: DiffLimits = { files: 100, linesPerFile: 100, characters: 10_000 };
const numbered = (count: number): string =>
  Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join('');

function start(files: Files) {
  const source = createRepository();
  const base = source.commit('Start', files);
  const gitDir = join(source.dir, '.git');
  const read = (limits: Partial<DiffLimits> = {}, paths?: string[]) =>
    readDiff(gitDir, { base, head: source.head(), paths }, { ...ROOMY, ...limits });
  return { source, base, gitDir, read };
}

test('gives each kind of change under its path, whatever the path and the lines look like', async () => {
  const { source, read } = start({
    'edited.txt': numbered(20),
    'gone.txt': '-- a/x\n',
    'old.txt': numbered(9),
  });
  source.rename('old.txt', 'sub/ny å.txt');
  source.commit('Change', {
    'edited.txt': numbered(20).replace('line 10\n', 'diff --git a/x b/x\r\n'),
    'gone.txt': null,
    'logo.png': new Uint8Array([1, 0, 2]),
    'tail.txt': '@@ -1 +1 @@',
  });
  const context = (...lines: number[]) => lines.map((line) => ` line ${line}`);
  const lines = [...context(7, 8, 9), '-line 10', '+diff --git a/x b/x', ...context(11, 12, 13)];
  const { files, moreFiles } = await read();
  expect(files).toMatchObject([
    { path: 'edited.txt', status: 'modified', hunks: [{ oldLine: 7, newLine: 7, lines }] },
    { path: 'gone.txt', status: 'deleted', hunks: [{ lines: ['--- a/x'] }] },
    { path: 'logo.png', status: 'added', binary: true, hunks: [] },
    { path: 'sub/ny å.txt', status: 'renamed', renamedFrom: 'old.txt', hunks: [] },
    { path: 'tail.txt', hunks: [{ newLine: 1, lines: ['+@@ -1 +1 @@'] }] },
  ]);
  expect([moreFiles, files.every(({ whole }) => whole)]).toEqual([false, true]);
});

test('a file that becomes a link stays one file', async () => {
  const { source, read } = start({ a: 'text\n', b: 'one\n' });
  const put = (mode: string, path: string, text: string) =>
    source.git(
      'update-index',
      '--cacheinfo',
      `${mode},${source.pipe(text, 'hash-object', '-w', '--stdin')},${path}`,
    );
  put('120000', 'a', 'b');
  put('100644', 'b', 'two\n');
  source.git('commit', '-m', 'Link');
  expect((await read()).files.map(({ hunks }) => hunks.flatMap(({ lines }) => lines))).toEqual([
    ['-text', '+b'],
    ['-one', '+two'],
  ]);
});

test('says what each limit left out', async () => {
  const { source, read } = start({});
  source.commit('Add', { '[a]': numbered(3), a: numbered(4), b: `${'x'.repeat(200_000)}\n`, c: 'c\n' });
  const shape = async (limits: Partial<DiffLimits>, paths?: string[]) => {
    const { files, moreFiles } = await read(limits, paths);
    return [
      ...files.map(({ hunks, whole }) => `${hunks[0]?.lines.length ?? 0}${whole ? '' : ' cut'}`),
      moreFiles,
    ];
  };
  expect(await shape({ linesPerFile: 3 })).toEqual(['3', '3 cut', '1', '1', false]);
  expect(await shape({ characters: 30 })).toEqual(['3', '1 cut', '0 cut', '0 cut', false]);
  expect(await shape({ files: 2 })).toEqual(['3', '4', true]);
  expect(await shape({}, ['[a]'])).toEqual(['3', false]);
  expect((await read()).files[2]!.hunks[0]!.lines[0]).toMatch(/^\+x{1999}…$/);
});

test('a first commit has no parent and is diffed against nothing, and a long message is cut', async () => {
  const { source, base, gitDir } = start({ a: 'one\n' });
  expect(await readCommitText(gitDir, base)).toEqual({ parent: null, body: '' });
  expect((await readDiff(gitDir, { base: null, head: base }, ROOMY)).files).toMatchObject([
    { status: 'added', hunks: [{ lines: ['+one'] }] },
  ]);
  source.pipe(`Talk\n\n${'word '.repeat(50_000)}`, 'commit', '--allow-empty', '-F', '-');
  const { parent, body } = await readCommitText(gitDir, source.head());
  expect([parent, body.length < 21_000, body.at(-1)]).toEqual([base, true, '…']);
});
