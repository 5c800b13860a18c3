import type { EntryKind, Handover } from './contract/handover.ts';

/** These say how to read the rest, or sum it up. */
const ALWAYS_KEPT: readonly string[] = ['history.begins', 'lag.worst'] satisfies EntryKind[];

/** The same, with only the latest `most` of its other entries. */
export function shortenHandover(handover: Handover, most: number): Handover {
  const others = handover.entries.filter(({ kind }) => !ALWAYS_KEPT.includes(kind));
  const dropped = new Set(others.slice(0, -most));
  return {
    ...handover,
    entries: handover.entries.filter((entry) => !dropped.has(entry)),
    leftOut: handover.leftOut + dropped.size,
  };
}
