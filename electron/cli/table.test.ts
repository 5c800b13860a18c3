import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { table } from './table.ts';

const HEADER = ['ccn', 'path', 'reason'];
const ROWS = [
  [12, `src/${'文'.repeat(100)}/lib.rs:7`, 'The disk is full, and so nothing more can be written to it.'],
  [3, 'a.rs:1', null],
];

test.each([20, 30, 80, 240])('no line is wider than a terminal of %i columns', (width) => {
  for (const cut of [undefined, [null, 'start', 'end'] as const]) {
    const lines = table(HEADER, ROWS, { width, cut }).split('\n');
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
  }
});

test('a cut path keeps its file, and a column that is left out is named', () => {
  expect(table(HEADER, ROWS, { width: 31, cut: [null, 'start', 'end'] }).split('\n')).toEqual([
    'ccn  path',
    ' 12  …文文文文文文文文/lib.rs:7',
    '  3  a.rs:1',
    'No room for reason. A pipe gets',
    'every column.',
  ]);
});

test('what may not be cut goes on under its row, whole', () => {
  const rows = [[1, 'lens:nordisk:engine:hotspots', 'The disk is full, and so nothing more can be written.']];
  expect(table(['id', 'key', 'reason'], rows, { width: 64 }).split('\n')).toEqual([
    'id  key                           reason',
    ' 1  lens:nordisk:engine:hotspots  The disk is full, and so',
    '                                  nothing more can be written.',
  ]);
  expect(table(['id', 'key', 'reason'], rows, { width: 44 }).split('\n').slice(1)).toEqual([
    ' 1  lens:nordisk:engine:hotspots',
    '    reason: The disk is full, and so nothing',
    '            more can be written.',
  ]);
});

test('a pipe gets every value whole, and one long value widens no other row', () => {
  const [header, long] = table(HEADER, ROWS, { width: null, cut: [null, 'start', 'end'] }).split('\n');
  expect(long).toBe(` 12  ${ROWS[0]![1]}  ${ROWS[0]![2]}`);
  expect(header!.length).toBeLessThan(80);
});
