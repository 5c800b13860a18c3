import type { History, Revision } from '../facts/history.ts';

export const NO_COMMITS = 'This member has no commits yet.';

/** Why a fold over history has no rows: `otherwise`, unless there is no history at all. */
export function whyNoRows(
  { length }: History,
  otherwise = 'The head has no files but skipped ones.',
): string {
  return length === 0 ? NO_COMMITS : otherwise;
}

/** The window counts back from the head, and holds the commits that are dated after it too. */
export function countRecent({ head }: History, revisions: readonly Revision[], windowMs: number): number {
  const fromMs = (head?.committedAtMs ?? 0) - windowMs;
  return revisions.reduce((count, { atMs }) => count + Number(atMs >= fromMs), 0);
}

/** A file that only a merge brought in has no revision of its own, and counts as changed at the head. */
export function lastRevision(
  { head, length }: History,
  revisions: readonly Revision[],
): Pick<Revision, 'commit' | 'atMs'> {
  return revisions.at(-1) ?? { commit: length - 1, atMs: head?.committedAtMs ?? 0 };
}
