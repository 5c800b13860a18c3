import { join } from 'node:path';
import { type Database, openDatabase, openDatabaseForReading } from '../sqlite/database.ts';
import { changesSchema } from './changes-schema.ts';
import { rawSchema } from './raw-schema.ts';
import { historySchema } from './history-schema.ts';
import { incrementalSchema } from './incremental-schema.ts';

const stampSchema = `
CREATE TABLE lens_runs (
  repo TEXT NOT NULL,
  name TEXT NOT NULL,
  generation TEXT NOT NULL,
  basis TEXT NOT NULL,       -- JSON: what the generation is a hash of, to say later which part moved
  snapshot_id TEXT NOT NULL, -- of its own rows
  folded_at INTEGER NOT NULL,
  row_count INTEGER NOT NULL CHECK (row_count >= 0),
  duration_ms INTEGER NOT NULL CHECK (duration_ms >= 0),
  why_empty TEXT CHECK (why_empty IS NULL OR row_count = 0),
  PRIMARY KEY (repo, name)
) STRICT, WITHOUT ROWID;`;

/** Append only: a released migration never changes. */
export const WAREHOUSE_MIGRATIONS: readonly string[] = [
  rawSchema + stampSchema,
  incrementalSchema + historySchema,
  changesSchema,
];

export function warehouseFile(dataDir: string): string {
  return join(dataDir, 'warehouse.db');
}

export function openWarehouse(dataDir: string): Database {
  return openDatabase(warehouseFile(dataDir), WAREHOUSE_MIGRATIONS);
}

export function openWarehouseForReading(dataDir: string): Database {
  return openDatabaseForReading(warehouseFile(dataDir), WAREHOUSE_MIGRATIONS);
}
