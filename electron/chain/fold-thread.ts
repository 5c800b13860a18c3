import { FOLDS, findFold } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { serveTasks, threadDataDir } from '../threads/thread-tasks.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import { collectParses, deletePublication, readPublications } from '../warehouse/publication.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { type FoldOutcome, type FoldTask, clearDerived, createFolder } from './fold-cell.ts';
import { readStamps } from './stamps.ts';
import type { WarehouseState } from './standing.ts';

let db: Database | undefined;
let folder: ReturnType<typeof createFolder> | undefined;
const warehouse = (): Database => (db ??= openWarehouse(threadDataDir()));

const tasks = {
  /** Brings the warehouse to today's format, and forgets the members that have left the workspace. */
  prepare(members: string[]): WarehouseState {
    ensureDerivedTables(warehouse(), FOLDS);
    for (const { repo } of readPublications(warehouse()).filter(({ repo }) => !members.includes(repo))) {
      clearDerived(warehouse(), FOLDS, [repo]);
      deletePublication(warehouse(), repo);
    }
    return { publications: readPublications(warehouse()), stamps: readStamps(warehouse()) };
  },
  fold(task: FoldTask): FoldOutcome {
    const fold = findFold(task.name);
    if (fold === undefined) throw new Error(`There is no feed or lens named ${task.name}.`);
    return (folder ??= createFolder(warehouse()))(fold, task);
  },
  collectParses: (limit: number): number => collectParses(warehouse(), limit),
};

export type FoldTasks = typeof tasks;
serveTasks(tasks);
