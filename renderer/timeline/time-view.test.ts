import { expect, test } from 'vitest';
import { pan, rangeOf, zoom } from './time-view.ts';

const NOW = 1_000_000;

test('zooming keeps the instant under the pointer in its place', () => {
  const view = zoom({ lengthMs: 100_000, endMs: null }, 0.5, 0.25, NOW);
  expect(rangeOf(view, NOW)).toEqual({ fromMs: 912_500, toMs: 962_500 });
  expect(zoom(view, 2, 0.25, NOW)).toEqual({ lengthMs: 100_000, endMs: null });
});

test('panning leaves the present, and follows it again on reaching it', () => {
  const view = pan({ lengthMs: 100_000, endMs: null }, -0.5, NOW);
  expect(view.endMs).toBe(950_000);
  expect(pan(view, 3, NOW).endMs).toBeNull();
});
