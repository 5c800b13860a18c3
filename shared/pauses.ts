import type { Hold } from './contract/ledger.ts';
import type { Pause, PauseId } from './contract/pause.ts';

/** The pauses that make up a hold, oldest first. */
export function pausesOf(hold: Hold | null): Pause[] {
  if (hold?.state !== 'paused') return [];
  const { since, reason, by, until, kept, pauses } = hold;
  return pauses ?? [{ since, reason, by, until, ...(kept && { kept }) }];
}

/** The hold of these pauses: it is named after the oldest, and lasts until the last one ends. */
export function holdOfPauses(pauses: Pause[]): Extract<Hold, { state: 'paused' }> | null {
  const [oldest] = pauses;
  if (oldest === undefined) return null;
  if (pauses.length === 1) return { state: 'paused', ...oldest };
  const ends = pauses.flatMap(({ until }) => until ?? []).sort((a, b) => Date.parse(b) - Date.parse(a));
  const until = ends.length === pauses.length ? (ends[0] ?? null) : null;
  return { state: 'paused', since: oldest.since, reason: oldest.reason, by: oldest.by, until, pauses };
}

export function isSamePause(a: PauseId, b: PauseId): boolean {
  return a.since === b.since && a.by === b.by && a.until === b.until;
}
