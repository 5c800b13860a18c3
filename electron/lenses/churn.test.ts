import { expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { churn } from './churn.ts';
import { historyOf } from './history.fixture.ts';

it.each([
  ['2021-01-03T23:59:59Z', '2020-W53', '2020-12-28'],
  ['2021-01-04T00:00:00Z', '2021-W01', '2021-01-04'],
  ['2021-01-04T00:30:00+01:00', '2020-W53', '2020-12-28'],
  ['2024-12-30T00:00:00Z', '2025-W01', '2024-12-30'],
  ['1970-01-01T00:00:00Z', '1970-W01', '1969-12-29'],
])('puts %s in %s', (date, week, monday) => {
  expect(foldAlone(churn, historyOf([{ files: ['a'], date }])).rows).toMatchObject([
    { week, week_start: `${monday}T00:00:00.000Z` },
  ]);
});

it('sums a week, and counts each author once', () => {
  const tables = historyOf([
    { files: { a: [5, 0], b: [2, 0] } },
    { files: { a: [1, 3] }, author: 'reviewer' },
    { files: { b: [0, 1] } },
  ]);
  expect(foldAlone(churn, tables).rows).toMatchObject([{ commits: 3, added: 8, deleted: 4, authors: 2 }]);
});
