import { setPriority } from 'node:os';
import { backgroundPriority } from '../git/process-tree.ts';
import type { Database } from '../sqlite/database.ts';
import { serveTasks, threadDataDir } from '../threads/thread-tasks.ts';
import type { Publication } from '../warehouse/publication.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { type Republish, republishMember } from './republish-member.ts';

// On Linux this holds for this thread and its gits alone, so that the window gets the processor first.
if (process.platform === 'linux') setPriority(backgroundPriority());

let db: Database | undefined;

const tasks = {
  republish: (task: Republish): Promise<Publication> =>
    republishMember((db ??= openWarehouse(threadDataDir())), task),
};

export type RepublishTasks = typeof tasks;
serveTasks(tasks);
