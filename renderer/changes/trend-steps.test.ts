import { expect, test } from 'vitest';
import type { Totals } from '../../shared/contract/changes.ts';
import { toIso } from '../../shared/time.ts';
import { trendOf } from './trend-steps.ts';

const points = [10, 12, 12, 7, 8].map((tests, index) => ({
  repo: 'a',
  commit: `c${index}`,
  at: toIso(100 * (index + 1)),
  subject: '',
  totals: { tests } as Totals,
}));

test('each step is put down to the change that made it', () => {
  const { first, last, steps } = trendOf(points, 'tests', -Infinity, 1000);
  expect([first, last]).toEqual([10, 8]);
  expect(steps.map(({ commit, step }) => [commit, step])).toEqual([
    ['c1', 2],
    ['c3', -5],
    ['c4', 1],
  ]);
});

test('a period starts from the change before it', () => {
  expect(trendOf(points, 'tests', 350, 1000)).toMatchObject({
    fromMs: 350,
    first: 12,
    steps: [{ step: -5 }, { step: 1 }],
  });
  expect(trendOf(points, 'tests', 900, 1000)).toEqual({ fromMs: 900, first: 8, last: 8, steps: [] });
});

test('a commit dated in the future is drawn at the present', () => {
  expect(trendOf(points, 'tests', 0, 450).steps.map(({ atMs }) => atMs)).toEqual([200, 400, 450]);
});
