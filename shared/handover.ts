import type { EntryKind, Handover } from './contract/handover.ts';

/** These say how to read the rest, or sum it up. */
const ALWAYS_KEPT: readonly string[] = [
  'history.begins',
  'lag.worst',
  'changes.summary',
] satisfies EntryKind[];

/** The same, with only the latest `most` of its entries on changes, and as many of the rest: a busy day hides no alert. */
export function shortenHandover(handover: Handover, most: number): Handover {
  const others = handover.entries.filter(({ kind }) => !ALWAYS_KEPT.includes(kind));
  const groups = Map.groupBy(others, ({ kind }) => /^(finding|change)\./.test(kind));
  const dropped = new Set([...groups.values()].flatMap((entries) => entries.slice(0, -most)));
  return {
    ...handover,
    entries: handover.entries.filter((entry) => !dropped.has(entry)),
    leftOut: handover.leftOut + dropped.size,
  };
}
