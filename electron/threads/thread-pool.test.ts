import { expect, onTestFinished, test, vi } from 'vitest';
import { openThreadPool } from './thread-pool.ts';

function poolOf(entry: string, idleMs?: number) {
  const pool = openThreadPool<Record<string, (input: null) => unknown>>({
    entry,
    dataDir: '',
    threads: 1,
    tasksPerThread: 1,
    idleMs,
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

test('an idle thread is given back', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const pool = poolOf('threads/unruly-thread.fixture', 1000);
  const first = await pool.run('threadId', null);
  vi.advanceTimersByTime(999);
  expect(await pool.run('threadId', null)).toBe(first);
  vi.advanceTimersByTime(1000);
  expect(await pool.run('threadId', null)).not.toBe(first);
});

test('a thread that cannot load fails its tasks', async () => {
  const pool = poolOf('engine/no-such-thread');
  await expect(pool.run('answer', null)).rejects.toThrow('no-such-thread');
  await expect(pool.run('answer', null)).rejects.toThrow('no-such-thread');
});
