import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { fromOutcome, messageOf } from '../../shared/errors.ts';
import type { TaskReply, Tasks } from './thread-tasks.ts';

export interface ThreadPool<T extends Tasks> {
  /** Tasks begin in order. Aborting one that has begun ends its thread, and a thread that ends fails its own tasks. */
  run<Name extends keyof T & string>(
    name: Name,
    input: Parameters<T[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<T[Name]>>>;
  /** Ends the threads that have no task. */
  rest(): void;
  close(): Promise<void>;
}

export interface PoolOptions {
  /** The thread's entry under electron/, without its ending. */
  entry: string;
  dataDir?: string;
  threads: number;
  tasksPerThread: number;
  /** A thread ends after this long without work: the oldest, which is asked first, and any other. By default they stay. */
  idleMs?: { oldest: number; others: number };
  /** A thread that is left with a larger heap ends at once, since an idle one never collects its garbage. */
  maxIdleBytes?: number;
  onDamage?(message: string): void;
}

/** How the message of a task starts that was aborted, or whose thread died. */
export const THREAD_ENDED = 'Its thread ended';

interface Thread {
  worker: Worker;
  tasks: Map<number, (reply: TaskReply) => void>;
  idleTimer?: NodeJS.Timeout;
}

// A thread that needs more fails its tasks, and the engine lives on. V8 also collects sooner under a lower limit.
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 16 };

/**
 * For a process that runs for long, before its first thread starts. Under steady load the main thread's young generation
 * would grow to 128 MB, and its limit cannot be set after the start. So none grows, and each thread's begins at its limit.
 * An old generation is collected when it has grown by 30%, where V8 would let the fold thread's nearly double.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=30');
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString(`--min-semi-space-size=${RESOURCE_LIMITS.maxYoungGenerationSizeMb / 2}`);
}

/** Not piscina, which gives an abortable task a thread to itself, and strands its queue when its last thread dies. */
export function openThreadPool<T extends Tasks>(options: PoolOptions): ThreadPool<T> {
  const { entry, dataDir, idleMs, maxIdleBytes = Infinity } = options;
  // The build puts every entry in one folder.
  const file = new URL(
    import.meta.url.endsWith('.ts') ? `../${entry}.ts` : `./${basename(entry)}.js`,
    import.meta.url,
  );
  const limit = pLimit(options.threads * options.tasksPerThread);
  const threads = new Set<Thread>();
  /** Until they have let go of their files. */
  const ending = new Set<Promise<unknown>>();
  let lastId = 0;
  let closed = false;

  function start(): Thread {
    const worker = new Worker(file, {
      name: entry,
      workerData: { dataDir },
      execArgv: [],
      resourceLimits: RESOURCE_LIMITS,
    });
    const thread: Thread = { worker, tasks: new Map() };
    let cause = '';
    worker.on('message', (reply: TaskReply) => thread.tasks.get(reply.id)?.(reply));
    worker.on('error', (error) => (cause = `: ${messageOf(error)}`));
    // Only now, so that nothing of a failed task is still running when the next begins.
    worker.on('exit', () => {
      threads.delete(thread);
      for (const [id, settle] of thread.tasks)
        settle({ id, ok: false, failure: { code: 'failed', message: THREAD_ENDED + cause } });
    });
    threads.add(thread);
    return thread;
  }

  function end(thread: Thread): void {
    threads.delete(thread);
    clearTimeout(thread.idleTimer);
    const ended: Promise<unknown> = thread.worker.terminate().then(() => ending.delete(ended));
    ending.add(ended);
  }

  async function runNow(name: string, input: unknown, signal?: AbortSignal): Promise<TaskReply> {
    signal?.throwIfAborted();
    if (closed) throw new Error('The engine was stopped.');
    const [leastBusy] = [...threads].sort((a, b) => a.tasks.size - b.tasks.size);
    const thread =
      leastBusy === undefined || (leastBusy.tasks.size > 0 && threads.size < options.threads)
        ? start()
        : leastBusy;
    const id = ++lastId;
    const abort = (): void => end(thread);
    clearTimeout(thread.idleTimer);
    signal?.addEventListener('abort', abort);
    let reply: TaskReply | undefined;
    try {
      return (reply = await new Promise<TaskReply>((resolve) => {
        thread.tasks.set(id, resolve);
        thread.worker.postMessage({ id, name, input });
      }));
    } finally {
      signal?.removeEventListener('abort', abort);
      thread.tasks.delete(id);
      if (thread.tasks.size === 0) leaveIdle(thread, reply?.heapBytes);
    }
  }

  function leaveIdle(thread: Thread, heapBytes = 0): void {
    const [oldest] = threads;
    const waitMs = thread === oldest ? idleMs?.oldest : idleMs?.others;
    if (heapBytes > maxIdleBytes) end(thread);
    else if (waitMs !== undefined) thread.idleTimer = setTimeout(() => end(thread), waitMs).unref();
  }

  return {
    async run(name, input, signal) {
      const reply = await limit(runNow, name, input, signal);
      if (!reply.ok && reply.damaged) options.onDamage?.(reply.failure.message);
      return fromOutcome(reply) as never;
    },
    rest() {
      for (const thread of threads) if (thread.tasks.size === 0) end(thread);
    },
    async close() {
      closed = true;
      threads.forEach(end);
      await Promise.all(ending);
    },
  };
}
