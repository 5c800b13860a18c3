import { expect, test } from 'vitest';
import { numberLines } from './number-lines.ts';

test('numbers each side by the lines that it has', () => {
  const lines = numberLines({ oldLine: 7, newLine: 20, heading: '', lines: [' a', '-b', '+-c', '+d', ' '] });
  expect(lines.map(({ oldLine, newLine, text }) => [oldLine, newLine, text])).toEqual([
    [7, 20, 'a'],
    [8, null, 'b'],
    [null, 21, '-c'],
    [null, 22, 'd'],
    [9, 23, ''],
  ]);
});
