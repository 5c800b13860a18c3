import type { FoldedPush } from '../../shared/contract/past.ts';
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

/** A new head that was seen at a member's source, and how far it has come. */
export interface Push {
  head: string | null;
  seenAtMs: number;
  fetchedAtMs: number | null;
  publishedAtMs: number | null;
  /** How long the member's folds have run since it was published. */
  foldMs: number;
  /** The feeds and lenses whose rows include it. */
  foldedBy: string[];
}

/** What is known of a member outside the warehouse. It is kept in control.db, so a poll never writes the warehouse. */
export interface MemberStatus {
  mirror: Mirror | null;
  /** `sourceOf` the member at its last good fetch. Any other, such as '', keeps it stale until the next. */
  source: string | null;
  checkedAtMs: number | null;
  fetchTrouble: Trouble | null;
  republishTrouble: Trouble | null;
  /** Those that some cell has yet to fold, oldest first. */
  pushes: Push[];
  /** The last that every cell has folded. */
  lastPush: Omit<FoldedPush, 'repo'> | null;
}

export const UNSEEN: MemberStatus = {
  source: null,
  mirror: null,
  checkedAtMs: null,
  fetchTrouble: null,
  republishTrouble: null,
  pushes: [],
  lastPush: null,
};

export function sourceOf({ shown }: WorkspaceMember): string {
  return JSON.stringify([shown.git, shown.path, shown.branch]);
}

/** Whether its last good fetch was from another source than `now`, which is its `sourceOf`. */
export function hasNewSource({ source }: Pick<MemberStatus, 'source'>, now: string | undefined): boolean {
  return source !== null && now !== undefined && source !== now;
}

export function readStatuses(control: Database): Map<string, MemberStatus> {
  const rows = control.prepare<[], [string, string]>('SELECT repo, status FROM member_status').raw().all();
  return new Map(
    rows.map(([repo, status]) => [repo, { ...UNSEEN, ...(JSON.parse(status) as Partial<MemberStatus>) }]),
  );
}

export function writeStatus(writer: ControlWriter, repo: string, status: MemberStatus): void {
  writer.write(
    () => writer.db.prepare('REPLACE INTO member_status VALUES (?, ?)').run(repo, JSON.stringify(status)),
    `status:${repo}`,
  );
}
