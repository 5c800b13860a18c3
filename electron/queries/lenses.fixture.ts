import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Row } from '../../shared/contract/lenses.ts';
import { FOLDS } from '../chain/folds.ts';
import { openControl } from '../control/control.ts';
import type { Database } from '../warehouse/database.ts';
import { ensureDerivedTables, replaceDerivedRows } from '../warehouse/derived-tables.ts';
import { openWarehouse, openWarehouseForReading } from '../warehouse/warehouse.ts';
import { requireFold } from './lenses-selection.ts';
import type { QueryContext } from './query-context.ts';

export interface QueryBench {
  /** Its warehouse is read-only, as a query thread's is. */
  context: QueryContext;
  writer: Database;
  /** Stores a cell's rows with their stamp. */
  store(name: string, repo: string, rows: Row[]): void;
}

export function openQueryBench(members: string[]): QueryBench {
  const dataDir = mkdtempSync(join(tmpdir(), 'nornir-queries-'));
  const writer = openWarehouse(dataDir);
  ensureDerivedTables(writer, FOLDS);
  const warehouse = openWarehouseForReading(dataDir);
  const control = openControl(dataDir);
  onTestFinished(() => {
    for (const db of [warehouse, control, writer]) db.close();
    rmSync(dataDir, { recursive: true });
  });
  return {
    context: { warehouse, control, dataDir, workspace: { name: 'test', members, targetLagMs: 1 }, nowMs: 0 },
    writer,
    store(name, repo, rows) {
      replaceDerivedRows(writer, requireFold(name), repo, rows);
      writer
        .prepare(
          `REPLACE INTO lens_runs (repo, name, generation, basis, snapshot_id, folded_at, row_count, duration_ms)
           VALUES (?, ?, '', '{}', ?, 0, ?, 0)`,
        )
        .run(repo, name, JSON.stringify(rows), rows.length);
    },
  };
}
