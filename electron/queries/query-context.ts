import type { Fixtures } from '../facts/define-fold.ts';
import type { Database } from '../sqlite/database.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What a query may read. Both connections are read-only. */
export interface QueryContext {
  warehouse: Database;
  control: Database;
  dataDir: string;
  workspace: {
    name: string;
    members: string[];
    targetLagMs: number;
    fixtures?: ReadonlyMap<string, Fixtures>;
  };
  nowMs: number;
}

export function queryWorkspace({ name, members, targetLagMs }: Workspace): QueryContext['workspace'] {
  const fixtures = new Map(members.map((member) => [member.name, member.fixtures]));
  return { name, members: members.map((member) => member.name), targetLagMs, fixtures };
}
