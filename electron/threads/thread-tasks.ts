import { getHeapStatistics } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { type Outcome, toFailure } from '../../shared/errors.ts';
import { isDamage } from '../sqlite/database.ts';

// The worker thread's side of thread-pool.ts.

export type Tasks = Record<string, (input: never) => unknown>;

export interface TaskRequest {
  id: number;
  name: string;
  input: never;
}

/** Errors cross as plain data, because a thrown one loses its class and its code on the way. */
export type TaskReply = Outcome<unknown> & { id: number; damaged?: boolean; heapBytes?: number };

export function threadDataDir(): string {
  return (workerData as { dataDir: string }).dataDir;
}

export function serveTasks(tasks: Tasks): void {
  const reply = (message: TaskReply): void =>
    parentPort?.postMessage({ ...message, heapBytes: getHeapStatistics().total_physical_size });
  parentPort?.on('message', ({ id, name, input }: TaskRequest) => {
    Promise.try(() => tasks[name]?.(input))
      .then((value) => reply({ id, ok: true, value }))
      .catch((error: unknown) =>
        reply({ id, ok: false, failure: toFailure(error), damaged: isDamage(error) }),
      );
  });
}
