import type { Database } from '../sqlite/database.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What a query may read. Both connections are read-only. */
export interface QueryContext {
  warehouse: Database;
  control: Database;
  dataDir: string;
  workspace: { name: string; members: string[]; targetLagMs: number };
  nowMs: number;
}

export function queryWorkspace({ name, members, targetLagMs }: Workspace): QueryContext['workspace'] {
  return { name, members: members.map((member) => member.name), targetLagMs };
}
