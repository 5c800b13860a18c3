import type { Commit, FileChange, RawTables } from '../facts/raw-tables.ts';
import { skipByPath } from '../republish/skip-rules.ts';

export type History = Pick<RawTables, 'commits' | 'file_changes'>;

export const NO_COMMITS = 'This member has no commits yet.';

/** Why a fold over history has no rows: `otherwise`, unless there is no history at all. */
export function whyNoRows(
  { commits }: History,
  otherwise = 'The head has no files but skipped ones.',
): string {
  return commits.length === 0 ? NO_COMMITS : otherwise;
}

export function commitOf({ commits }: History, change: FileChange): Commit {
  return commits[change.commit] as Commit;
}

/** The changes of each file at the head, by today's path, oldest first. */
export function changesByPath({ file_changes }: Pick<History, 'file_changes'>): Map<string, FileChange[]> {
  return Map.groupBy(
    file_changes.filter((change) => change.atHead),
    (change) => change.path,
  );
}

/** The files whose changes stay out of the lenses. One that is gone from the head is judged by its last path. */
export function skippedFiles({
  files,
  file_changes,
}: Pick<RawTables, 'files' | 'file_changes'>): Set<number> {
  const skippedAtHead = new Set(files.filter((file) => file.skipped !== null).map(({ path }) => path));
  const seen = new Set<number>();
  const skipped = new Set<number>();
  for (const { file, path, atHead } of file_changes) {
    if (seen.has(file)) continue;
    seen.add(file);
    if (atHead ? skippedAtHead.has(path) : skipByPath(path) !== null) skipped.add(file);
  }
  return skipped;
}

/** Counted back from the head. A commit dated after it has age 0. */
export function ageMs({ commits }: History, atMs: number): number {
  return Math.max(0, (commits.at(-1)?.committedAtMs ?? atMs) - atMs);
}

export function countRecent(history: History, changes: readonly FileChange[], windowMs: number): number {
  return changes.filter((change) => ageMs(history, commitOf(history, change).committedAtMs) <= windowMs)
    .length;
}

/** A file that only a merge brought in has no change of its own, and counts as changed at the head. */
export function lastCommit(history: History, changes: readonly FileChange[]): Commit {
  const last = changes.at(-1);
  return last ? commitOf(history, last) : (history.commits.at(-1) as Commit);
}
