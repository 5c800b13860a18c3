import type { Database } from '../warehouse/database.ts';

/** What a query may read. Both connections are read-only. */
export interface QueryContext {
  warehouse: Database;
  control: Database;
  dataDir: string;
  workspace: { name: string; members: string[]; targetLagMs: number };
  nowMs: number;
}
