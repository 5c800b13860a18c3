import { expect, it } from 'vitest';
import { auc, fitLogistic } from './logistic.ts';

it('counts the pairs that a positive wins, and a tie as half', () => {
  const scored = (positives: number[], negatives: number[]) => [
    ...positives.map((score) => ({ score, isPositive: true })),
    ...negatives.map((score) => ({ score, isPositive: false })),
  ];
  expect(auc(scored([3, 10], [1, 2]))).toBe(1);
  expect(auc(scored([2, 10], [2, 3]))).toBe(2.5 / 4);
});

it('recovers the odds of two cells', () => {
  const cell = (value: number, positives: number) =>
    [0, 1, 2, 3].map((index) => ({ values: [value], isPositive: index < positives }));
  const [intercept, weight] = fitLogistic([[...cell(0, 1), ...cell(1, 3)]]);
  expect(intercept).toBeCloseTo(-Math.log(3), 1);
  expect(weight).toBeCloseTo(2 * Math.log(3), 1);
});
