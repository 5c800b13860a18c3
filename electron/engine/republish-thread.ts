import { republishMember } from '../republish/republish-member.ts';
import type { Database } from '../warehouse/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { serveTasks, threadDataDir } from './thread-tasks.ts';

export type RepublishTask = Parameters<typeof republishMember>[1];

let db: Database | undefined;

const tasks = {
  republish: (task: RepublishTask): Promise<Publication> =>
    republishMember((db ??= openWarehouse(threadDataDir())), task),
};

export type RepublishTasks = typeof tasks;
serveTasks(tasks);
