import { FOLDS } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { serveTasks, threadDataDir } from '../threads/thread-tasks.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import {
  collectParses,
  deletePublication,
  readPublications,
  type Publication,
} from '../warehouse/publication.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { type FoldOutcome, type FoldTask, clearDerived, Folder } from './fold-cell.ts';
import { readStamps, type Stamp } from './stamps.ts';

/** The small part of the warehouse that the main thread keeps a copy of, so that it never has to wait for it. */
export interface WarehouseState {
  publications: Publication[];
  stamps: Stamp[];
}

let db: Database | undefined;
let folder: Folder | undefined;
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
    // Both can write, as whichever closes last must fold the WAL into the file.
    folder ??= new Folder({ derived: warehouse(), raw: openWarehouse(threadDataDir()) }, FOLDS);
    return folder.fold(task);
  },
  collectParses: (limit: number): number => collectParses(warehouse(), limit),
};

export type FoldTasks = typeof tasks;
serveTasks(tasks);
