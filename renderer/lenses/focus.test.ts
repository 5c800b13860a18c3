import { expect, test } from 'vitest';
import { exactly, rangesOf, withFocus } from './focus.ts';

test('a click within a narrowed picture keeps every earlier bound', () => {
  const author = { label: 'Kim', range: exactly('author', 'Kim') };
  const march = { label: 'March', range: { column: 'at', from: '2024-03-01', to: '2024-04-01' } };
  const week = { label: 'Week', range: { column: 'at', from: '2024-02-26', to: '2024-03-04' } };
  expect(withFocus([march, author], week)).toEqual([
    { label: 'Week', range: { column: 'at', from: '2024-03-01', to: '2024-03-04' } },
    author,
  ]);
});

test("a folder and a file are two chips, and each is one member's", () => {
  const folder = {
    label: 'src/',
    repo: 'app',
    range: { ...exactly('path', 'src/'), bucket: 'folder' as const },
  };
  const file = { label: 'a.ts', range: exactly('path', 'src/a.ts') };
  expect(rangesOf(withFocus([folder], file))).toEqual([exactly('repo', 'app'), folder.range, file.range]);
});
