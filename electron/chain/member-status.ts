import type { ControlWriter } from '../control/control-writer.ts';
import type { Database } from '../sqlite/database.ts';
import type { Mirror } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';

/** Why a member cannot be fetched or republished. */
export interface Trouble {
  message: string;
  remedy: string | null;
  sinceMs: number;
}

/** What is known of a member outside the warehouse. It is kept in control.db, so a poll never writes the warehouse. */
export interface MemberStatus {
  mirror: Mirror | null;
  /** `sourceOf` the member at its last good fetch. */
  source: string | null;
  checkedAtMs: number | null;
  fetchTrouble: Trouble | null;
  republishTrouble: Trouble | null;
}

export const UNSEEN: MemberStatus = {
  source: null,
  mirror: null,
  checkedAtMs: null,
  fetchTrouble: null,
  republishTrouble: null,
};

export function sourceOf({ shown }: WorkspaceMember): string {
  return JSON.stringify([shown.git, shown.path, shown.branch]);
}

export function readStatuses(control: Database): Map<string, MemberStatus> {
  const rows = control.prepare<[], [string, string]>('SELECT repo, status FROM member_status').raw().all();
  return new Map(rows.map(([repo, status]) => [repo, JSON.parse(status) as MemberStatus]));
}

export function writeStatus(writer: ControlWriter, repo: string, status: MemberStatus): void {
  writer.write(
    () => writer.db.prepare('REPLACE INTO member_status VALUES (?, ?)').run(repo, JSON.stringify(status)),
    `status:${repo}`,
  );
}
