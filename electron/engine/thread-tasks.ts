import { workerData } from 'piscina';
import { type Outcome, toOutcome } from '../../shared/errors.ts';
import { isDamage } from '../warehouse/database.ts';

// The worker thread's side of thread-pool.ts.

export type Tasks = Record<string, (input: never) => unknown>;

/** Errors cross as plain data, because a thrown one loses its class and its code on the way. */
export type TaskReply = Outcome<unknown> & { damaged: boolean };

export function threadDataDir(): string {
  return (workerData as { dataDir: string }).dataDir;
}

export function serveTasks(tasks: Tasks): (task: { name: string; input: never }) => Promise<TaskReply> {
  return async ({ name, input }) => {
    let damaged = false;
    const outcome = await toOutcome(async () => {
      try {
        return await tasks[name]?.(input);
      } catch (error) {
        damaged = isDamage(error);
        throw error;
      }
    });
    return { ...outcome, damaged };
  };
}
