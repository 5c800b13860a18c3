import { expect, test } from 'vitest';
import { describeGrowth, formatSize } from './describe-size.ts';

test('sizes have three figures, also where they round up to the next unit', () => {
  expect([0, 999, 1000, 41_949_000, 999_600, 4e9].map(formatSize)).toEqual([
    '0 B',
    '999 B',
    '1.00 kB',
    '41.9 MB',
    '1.00 MB',
    '4.00 GB',
  ]);
});

test('growth has its sign and its share', () => {
  expect([
    describeGrowth(41_000, 42_200),
    describeGrowth(200, 100),
    describeGrowth(5, 5),
    describeGrowth(4e9, 4e9 + 1),
  ]).toEqual(['+1.20 kB (+2.9%)', '−100 B (−50.0%)', '±0 B', '+1 B (+0.0%)']);
});
