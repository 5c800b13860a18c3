import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../shared/time.ts';
import { DispatchLoop, type DispatchLoopOptions } from './dispatch-loop.ts';

const BOOT = Date.UTC(2026, 0, 15, 12);
const advance = (ms: number) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => void vi.useFakeTimers({ now: BOOT }));
afterEach(() => void vi.useRealTimers());

/** A started loop that records, in elapsed time, each tick and each read of the due time. */
function watch({
  tick = () => false,
  nextDueAt = () => null,
  ...options
}: Partial<DispatchLoopOptions> = {}) {
  const origin = performance.now();
  const ticks: number[] = [];
  const reads: number[] = [];
  const errors: unknown[] = [];
  const loop = new DispatchLoop({
    clock: systemClock,
    intervalMs: 500,
    maxIdleIntervalMs: 5 * MINUTE_MS,
    soleWriter: true,
    onError: (error) => errors.push(error),
    ...options,
    tick() {
      if (ticks.push(performance.now() - origin) > 500) void loop.stop();
      return tick();
    },
    nextDueAt() {
      reads.push(performance.now() - origin);
      return nextDueAt();
    },
  });
  loop.start();
  return { loop, ticks, reads, errors };
}

const futureOf =
  (...times: number[]) =>
  () =>
    times.map((ms) => BOOT + ms).find((at) => at > Date.now()) ?? null;
const fail = (): never => {
  throw new Error('disk I/O error');
};

describe('an idle loop', () => {
  test('ticks once in its first minute as a sole writer, and six times otherwise', async () => {
    const sole = watch();
    const control = watch({ soleWriter: undefined });
    await advance(MINUTE_MS);
    expect(sole.ticks).toEqual([0]);
    expect(control.ticks).toEqual([0, 1000, 3000, 7000, 15_000, 31_000]);
    expect(control.reads).toEqual([0]);
  });

  test('ticks 121 times and reads the due time once in an hour at a 30 s ceiling', async () => {
    const { ticks, reads } = watch({ maxIdleIntervalMs: 30_000 });
    await advance(HOUR_MS);
    expect(ticks).toEqual(Array.from({ length: 121 }, (_, n) => n * 30_000));
    expect(reads).toEqual([0]);
  });

  test('starts its back-off and its streak again after work', async () => {
    const { ticks, reads } = watch({ soleWriter: false, tick: () => Date.now() === BOOT + 3000 });
    await advance(7000);
    expect(ticks).toEqual([0, 1000, 3000, 3500, 4500, 6500]);
    expect(reads).toEqual([0, 3500]);
  });
});

describe('the due time', () => {
  test('is kept to the millisecond, and the next is asked for when it has come', async () => {
    const { ticks, reads } = watch({ nextDueAt: futureOf(20_000, 20_001) });
    await advance(MINUTE_MS);
    expect(ticks).toEqual([0, 20_000, 20_001]);
    expect(reads).toEqual(ticks);
  });

  test('is remembered across sleeps to the ceiling', async () => {
    const { ticks, reads } = watch({ maxIdleIntervalMs: 30_000, nextDueAt: futureOf(70_000) });
    await advance(80_000);
    expect(ticks).toEqual([0, 30_000, 60_000, 70_000]);
    expect(reads).toEqual([0, 70_000]);
  });

  test('cuts a back-off short', async () => {
    const { ticks } = watch({ soleWriter: false, nextDueAt: futureOf(20_000) });
    await advance(30_000);
    expect(ticks).toEqual([0, 1000, 3000, 7000, 15_000, 20_000]);
  });

  test('is honoured when it passes during a slow tick', async () => {
    const slow = () => new Promise<boolean>((resolve) => setTimeout(resolve, 100, false));
    const { ticks } = watch({ tick: slow, nextDueAt: () => BOOT + 50 });
    await advance(MINUTE_MS);
    expect(ticks).toHaveLength(2);
    expect(ticks[1]).toBeLessThanOrEqual(101);
  });
});

describe('waking', () => {
  test('wake ticks now and asks again', async () => {
    const { loop, ticks, reads } = watch();
    await advance(5000);
    loop.wake();
    await advance(MINUTE_MS);
    expect(ticks).toEqual([0, 5000]);
    expect(reads).toEqual([0, 5000]);
  });

  test('any number of wakes during a tick earn one more', async () => {
    const { loop, ticks } = watch({ tick: () => new Promise((resolve) => setTimeout(resolve, 100, false)) });
    await advance(50);
    loop.wake();
    loop.wake();
    await advance(MINUTE_MS);
    expect(ticks).toEqual([0, 100]);
  });

  test('wakeAt moves the timer earlier, never later, with no tick and no read', async () => {
    const { loop, ticks, reads } = watch();
    await advance(1000);
    loop.wakeAt(BOOT + 20_000);
    loop.wakeAt(BOOT + 40_000);
    await advance(18_999);
    expect([ticks, reads]).toEqual([[0], [0]]);
    await advance(1);
    expect(ticks).toEqual([0, 20_000]);
  });

  test('wakeAt beyond the ceiling is remembered', async () => {
    const { loop, ticks } = watch({ maxIdleIntervalMs: 30_000 });
    await advance(1000);
    loop.wakeAt(BOOT + 45_000);
    await advance(49_000);
    expect(ticks).toEqual([0, 30_000, 45_000]);
  });

  test('stop waits for the tick in flight, and then nothing wakes the loop', async () => {
    const { loop, ticks } = watch({ tick: () => new Promise((resolve) => setTimeout(resolve, 100, true)) });
    await advance(50);
    loop.wake();
    const stopped = loop.stop().then(() => Date.now() - BOOT);
    await advance(1000);
    expect(await stopped).toBe(100);
    loop.wake();
    loop.wakeAt(BOOT + 2000);
    expect(vi.getTimerCount()).toBe(0);
    await advance(HOUR_MS);
    expect(ticks).toEqual([0]);
  });
});

describe('it cannot spin or stall', () => {
  test.each([
    ['in the past', () => BOOT - 1],
    ['always now', () => Date.now()],
    ['NaN', () => NaN],
    ['a month away', () => BOOT + 31 * DAY_MS],
  ])('on a due time that is %s', async (_, nextDueAt) => {
    const { ticks, reads } = watch({ nextDueAt });
    await advance(10 * MINUTE_MS);
    expect(ticks).toEqual([0, 5 * MINUTE_MS, 10 * MINUTE_MS]);
    expect(reads).toEqual([0]);
  });

  test('on a tick that asks to be woken in the past', async () => {
    const watched = watch({
      tick() {
        watched.loop.wakeAt(BOOT - 1);
        return false;
      },
    });
    await advance(MINUTE_MS);
    expect(watched.ticks).toEqual([0, 1000, 3000, 7000, 15_000, 31_000]);
  });

  test('on a tick that always throws', async () => {
    const { ticks, errors } = watch({ tick: fail });
    await advance(MINUTE_MS);
    expect(ticks).toEqual([0, 1000, 3000, 7000, 15_000, 31_000]);
    expect(errors).toHaveLength(6);
  });

  test('a tick that throws keeps the known due time', async () => {
    const { loop, ticks } = watch({ tick: () => Date.now() > BOOT && fail(), nextDueAt: futureOf(20_000) });
    await advance(10_000);
    loop.wake();
    await advance(10_000);
    expect(ticks).toEqual([0, 10_000, 11_000, 13_000, 17_000, 20_000]);
  });

  test('a read that throws falls back to the back-off, until it answers', async () => {
    const { ticks } = watch({ nextDueAt: () => (Date.now() < BOOT + 7000 ? fail() : futureOf(20_000)()) });
    await advance(MINUTE_MS);
    expect(ticks).toEqual([0, 1000, 3000, 7000, 20_000]);
  });

  test.each([
    ['forward a day, as after a laptop has slept', DAY_MS],
    ['back a day', -DAY_MS],
  ])('when the clock is set %s', async (_, jumpMs) => {
    const { loop, ticks } = watch({ maxIdleIntervalMs: 30_000 });
    await advance(1000);
    vi.setSystemTime(Date.now() + jumpMs);
    loop.wakeAt(Date.now() + 5000);
    await advance(69_000);
    expect(ticks).toEqual([0, 6000, 36_000, 66_000]);
  });

  test('work that a jump of the clock made overdue is found within the ceiling', async () => {
    const { ticks, reads } = watch({ maxIdleIntervalMs: 30_000, nextDueAt: futureOf(HOUR_MS) });
    await advance(1000);
    vi.setSystemTime(Date.now() + DAY_MS);
    await advance(MINUTE_MS);
    expect(ticks).toEqual([0, 30_000, 60_000]);
    expect(reads).toEqual([0, 30_000]);
  });
});
