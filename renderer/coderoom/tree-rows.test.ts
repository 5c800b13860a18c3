import { expect, test } from 'vitest';
import { foldersAbove, treeRows } from './tree-rows.ts';

const folder = (path: string, names: string[], total = names.length) => ({
  repo: 'app',
  path,
  total,
  entries: names.map((name) => ({ name, skipped: null })),
});

test('opening the folders above a file shows it, and leaves the others shut', () => {
  const folders = [folder('', ['docs/', 'src/']), folder('docs/', ['a.md']), folder('src/', ['lib.rs'], 3)];
  const rows = treeRows(['app', 'other'], new Set(foldersAbove('app', 'src/lib.rs')), folders);
  expect(rows.map(({ depth, name }) => ' '.repeat(depth) + name)).toEqual([
    'app',
    ' docs',
    ' src',
    '  lib.rs',
    '  2 more: use the search',
    'other',
  ]);
  expect(rows[3]).toMatchObject({ kind: 'file', path: 'src/lib.rs' });
});
