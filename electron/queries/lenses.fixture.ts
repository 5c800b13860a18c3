import { onTestFinished } from 'vitest';
import type { Row } from '../../shared/contract/lenses.ts';
import { openControl } from '../control/control.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { deleteDerivedRows, openCellTable } from '../warehouse/derived-rows.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import { openWarehouse, openWarehouseForReading } from '../warehouse/warehouse.ts';
import { requireFold } from './lenses-selection.ts';
import type { QueryContext } from './query-context.ts';

/** Its warehouse is read-only, as a query thread's is. */
export function readContext(dataDir: string, members: string[]): QueryContext {
  const [warehouse, control] = [openWarehouseForReading(dataDir), openControl(dataDir)];
  onTestFinished(() => [warehouse, control].forEach((db) => db.close()));
  return { warehouse, control, dataDir, workspace: { name: 'test', members, targetLagMs: 1 }, nowMs: 0 };
}

/** Stores rows as they are to be shown, in this order where the fold's own leaves a tie. */
export function storeRows(db: Database, name: string, repo: string, rows: Row[]): void {
  const fold = requireFold(name);
  const table = openCellTable(db, { ...fold, whenRead: {} }, repo);
  deleteDerivedRows(db, fold, repo);
  rows.forEach((row, place) => table.stage('', place, row));
  table.commit(new Map());
}

/** An empty warehouse, and the way to store a cell's rows in it with their stamp. */
export function openQueryBench(members: string[]) {
  const dataDir = temporaryFolder();
  const writer = openWarehouse(dataDir);
  onTestFinished(() => void writer.close());
  ensureDerivedTables(writer, FOLDS);
  const stamp = writer.prepare(
    `REPLACE INTO lens_runs (repo, name, generation, basis, snapshot_id, folded_at, row_count, duration_ms, writes)
     VALUES (?, ?, '', '{}', ?, 0, ?, 0, random() % 1e9)`,
  );
  function store(name: string, repo: string, rows: Row[]): void {
    storeRows(writer, name, repo, rows);
    stamp.run(repo, name, JSON.stringify(rows), rows.length);
  }
  return { context: readContext(dataDir, members), store };
}
