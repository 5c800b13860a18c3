import { onTestFinished } from 'vitest';
import type { Row } from '../../shared/contract/lenses.ts';
import { openControl } from '../control/control.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { ensureDerivedTables, replaceDerivedRows } from '../warehouse/derived-tables.ts';
import { openWarehouse, openWarehouseForReading } from '../warehouse/warehouse.ts';
import { requireFold } from './lenses-selection.ts';
import type { QueryContext } from './query-context.ts';

/** Its warehouse is read-only, as a query thread's is. */
export function readContext(dataDir: string, members: string[]): QueryContext {
  const [warehouse, control] = [openWarehouseForReading(dataDir), openControl(dataDir)];
  onTestFinished(() => [warehouse, control].forEach((db) => db.close()));
  return { warehouse, control, dataDir, workspace: { name: 'test', members, targetLagMs: 1 }, nowMs: 0 };
}

/** An empty warehouse, and the way to store a cell's rows in it with their stamp. */
export function openQueryBench(members: string[]) {
  const dataDir = temporaryFolder();
  const writer = openWarehouse(dataDir);
  onTestFinished(() => void writer.close());
  ensureDerivedTables(writer, FOLDS);
  const stamp = writer.prepare(
    `REPLACE INTO lens_runs (repo, name, generation, basis, snapshot_id, folded_at, row_count, duration_ms)
     VALUES (?, ?, '', '{}', ?, 0, ?, 0)`,
  );
  function store(name: string, repo: string, rows: Row[]): void {
    replaceDerivedRows(writer, requireFold(name), repo, rows);
    stamp.run(repo, name, JSON.stringify(rows), rows.length);
  }
  return { context: readContext(dataDir, members), store };
}
