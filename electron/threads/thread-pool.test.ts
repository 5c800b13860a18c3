import { expect, onTestFinished, test, vi } from 'vitest';
import { type PoolOptions, openThreadPool } from './thread-pool.ts';

function poolOf(entry: string, options: Partial<PoolOptions> = {}) {
  const pool = openThreadPool<Record<string, (input: null) => unknown>>({
    entry,
    threads: 1,
    tasksPerThread: 1,
    ...options,
  });
  onTestFinished(() => pool.close());
  return pool;
}

test('a thread that dies, or is ended for spinning, fails that task only', async () => {
  const pool = poolOf('threads/unruly-thread.fixture');
  const [dies, next] = [pool.run('exit', null), pool.run('answer', null)];
  await expect(dies).rejects.toThrow('Its thread ended');
  expect(await next).toBe(42);

  const limit = new AbortController();
  const [spins, after] = [pool.run('spin', null, limit.signal), pool.run('answer', null)];
  setImmediate(() => limit.abort());
  await expect(spins).rejects.toThrow('Its thread ended');
  expect(await after).toBe(42);
});

test('an idle thread is given back, the oldest last', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const pool = poolOf('threads/unruly-thread.fixture', { idleMs: { oldest: 1000, others: 10 }, threads: 2 });
  const both = () => Promise.all([pool.run('threadId', null), pool.run('threadId', null)]);
  const [first, second] = await both();
  vi.advanceTimersByTime(9);
  expect(await both()).toEqual([first, second]);
  vi.advanceTimersByTime(999);
  expect(await both()).toEqual([first, Number(second) + 1]);
  vi.advanceTimersByTime(1000);
  expect(await pool.run('threadId', null)).not.toBe(first);
});

test('a thread that a task leaves swollen is given back at once, with its answer', async () => {
  const pool = poolOf('threads/unruly-thread.fixture', { maxIdleBytes: 64e6 });
  const first = await pool.run('threadId', null);
  expect(await pool.run('threadId', null)).toBe(first);
  expect(await pool.run('swell', null)).toBe(1e7);
  expect(await pool.run('threadId', null)).not.toBe(first);
});

test('a thread that cannot load fails its tasks', async () => {
  const pool = poolOf('engine/no-such-thread');
  await expect(pool.run('answer', null)).rejects.toThrow('no-such-thread');
  await expect(pool.run('answer', null)).rejects.toThrow('no-such-thread');
});
