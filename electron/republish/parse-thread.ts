import { serveTasks } from '../threads/thread-tasks.ts';
import { parseFile } from './parse-file.ts';

const tasks = { parseFile };

export type ParseTasks = typeof tasks;
serveTasks(tasks);
