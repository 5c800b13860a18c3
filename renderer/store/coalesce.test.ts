import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { coalesce } from './coalesce.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const slowWork = () => vi.fn(() => new Promise<void>((resolve) => setTimeout(resolve, 100)));

test('a burst of asks runs at once, once more after the gap, and then never', async () => {
  const work = slowWork();
  const { ask } = coalesce(work, 250);
  for (let asked = 0; asked < 50; asked++) ask();
  await vi.advanceTimersByTimeAsync(349);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(work).toHaveBeenCalledTimes(2);
  await vi.runAllTimersAsync();
  expect(work).toHaveBeenCalledTimes(2);
});

test('an ask during the gap is not lost', async () => {
  const work = slowWork();
  const { ask } = coalesce(work, 250);
  ask();
  await vi.advanceTimersByTimeAsync(200);
  ask();
  await vi.runAllTimersAsync();
  expect(work).toHaveBeenCalledTimes(2);
});

test('nothing runs after stop', async () => {
  const work = slowWork();
  const { ask, stop } = coalesce(work, 250);
  ask();
  ask();
  stop();
  await vi.runAllTimersAsync();
  ask();
  expect(work).toHaveBeenCalledTimes(1);
});
