import { setPriority } from 'node:os';
import { backgroundPriority } from '../git/process-tree.ts';
import { serveTasks, threadDataDir } from '../threads/thread-tasks.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { type ChangeTask, ChangeWorker, type Left } from './change-worker.ts';

// On Linux this holds for this thread and its gits alone.
if (process.platform === 'linux') setPriority(backgroundPriority());

let worker: ChangeWorker | undefined;

const tasks = {
  work: (task: ChangeTask): Promise<Left> =>
    (worker ??= new ChangeWorker(openWarehouse(threadDataDir()), threadDataDir())).work(task),
};

export type ChangeTasks = typeof tasks;
serveTasks(tasks);
