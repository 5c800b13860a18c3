import { basename } from 'node:path';
import { Piscina } from 'piscina';
import { fromOutcome, messageOf } from '../../shared/errors.ts';
import type { TaskReply, Tasks } from './thread-tasks.ts';

export interface ThreadPool<T extends Tasks> {
  /** Aborting a task that has begun ends its thread. A thread that dies fails its tasks, and another takes its place. */
  run<Name extends keyof T & string>(
    name: Name,
    input: Parameters<T[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<T[Name]>>>;
  close(): Promise<void>;
}

export interface PoolOptions {
  /** The thread's entry under electron/, without its ending. */
  entry: string;
  dataDir: string;
  threads: number;
  tasksPerThread: number;
  /** A thread ends after this long without work; by default it stays. */
  idleMs?: number;
  onDamage?(message: string): void;
}

// A thread that needs more fails its task, and the engine lives on.
const MAX_HEAP_MB = 2048;

export function openThreadPool<T extends Tasks>(options: PoolOptions): ThreadPool<T> {
  const { entry, dataDir, threads, tasksPerThread, idleMs } = options;
  // The build puts every entry in one folder.
  const file = import.meta.url.endsWith('.ts') ? `../${entry}.ts` : `./${basename(entry)}.js`;
  const pool = new Piscina({
    filename: new URL(file, import.meta.url).href,
    workerData: { dataDir },
    minThreads: 0,
    maxThreads: threads,
    concurrentTasksPerWorker: tasksPerThread,
    idleTimeout: idleMs ?? Infinity,
    // Otherwise an idle thread blocks its event loop, and with it the other tasks that it holds.
    atomics: 'disabled',
    recordTiming: false,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: 24 },
  });
  const open = new Set<AbortController>();
  // A thread that dies before it takes a task would leave that task queued for ever.
  pool.on('error', (error) => open.forEach((task) => task.abort(error)));
  return {
    async run(name, input, signal) {
      const task = new AbortController();
      open.add(task);
      const reply = (await pool
        .run(
          { name, input },
          { signal: signal === undefined ? task.signal : AbortSignal.any([signal, task.signal]) },
        )
        .catch((error: unknown) =>
          Promise.reject(new Error(`Its thread ended: ${messageOf(task.signal.reason ?? error)}`)),
        )
        .finally(() => open.delete(task))) as TaskReply;
      if (!reply.ok && reply.damaged) options.onDamage?.(reply.failure.message);
      return fromOutcome(reply) as never;
    },
    close: () => pool.destroy(),
  };
}
