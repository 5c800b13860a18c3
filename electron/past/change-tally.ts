import type { Change, ChangeSummary } from '../../shared/contract/changes.ts';
import { describeSummary } from '../../shared/describe-changes.ts';
import { plural } from '../../shared/describe.ts';

/** `partlyRead` changes touched source files that were not read in full. */
export type Tally = Omit<ChangeSummary, 'progress'> & { partlyRead: number };

export function emptyTally(): Tally {
  const byKind = { person: 0, bot: 0, agent: 0 };
  return {
    changes: 0,
    byKind,
    introduced: 0,
    fixed: 0,
    waiting: 0,
    unreadable: 0,
    withdrawn: 0,
    partlyRead: 0,
  };
}

/** Counts a change as `changes.summary` does. One that is no longer listed is null, and counts as unreadable. */
export function countChange(tally: Tally, change: Change | null): void {
  const state = change?.state ?? 'unreadable';
  if (state !== 'done') tally[state] += 1;
  if (state === 'withdrawn') return;
  tally.changes += 1;
  if (change === null) return;
  tally.byKind[change.kind] += 1;
  tally.introduced += change.counts.introduced;
  tally.fixed += change.counts.fixed;
  tally.partlyRead += Number(change.counts.unread > 0);
}

/** `doubts` say why there may be more changes. The answer's `doubt` also says why there may be more findings. */
export function describeTally(tally: Tally, doubts: string[]): { summary: string; doubt: string | null } {
  const unread =
    tally.partlyRead === 0
      ? []
      : `${plural(tally.partlyRead, 'change')} touched files that were not read in full.`;
  return {
    summary: describeSummary(tally, doubts.length === 0),
    doubt: doubts.concat(unread).join(' ') || null,
  };
}
