import type { Handover } from './contract/handover.ts';
import type { Cell, Ledger, Member } from './contract/ledger.ts';
import type { SnapshotInfo } from './contract/snapshots.ts';
import {
  describeCounts,
  describeOldest,
  failingMembers,
  formatAge,
  oldestStaleSince,
  plural,
} from './describe.ts';

/** Cells of one member that are in the same state. */
export interface Backlog {
  repo: string;
  state: Cell['state'];
  /** Their names, or their number when there are many. */
  cells: string;
  staleFor: string;
  /** The commonest among them. */
  reason: string;
}

const MOST_NAMED_CELLS = 4;
const WORST_FIRST: Cell['state'][] = ['failed', 'missing', 'stale'];

/** "2025-03-14 02:47:00 UTC": a report travels, so it names its zone. */
export function formatUtc(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}

/** The counts at the ledger's own instant, never without the members whose errors make them old news. */
export function describeHeadline(ledger: Ledger): string {
  const counts = describeCounts(ledger) + describeOldest(ledger, Date.parse(ledger.takenAt));
  const failing = failingMembers(ledger).length;
  return failing === 0
    ? counts
    : `${counts}; ${plural(failing, 'member has an error', 'members have errors')}`;
}

export function describePeriod({ from, to }: Handover): string {
  return `From ${formatUtc(from)} to ${formatUtc(to)}`;
}

export function describeLastSeen({ checkedAt }: Member, ledger: Ledger): string {
  return checkedAt === null ? 'never reached' : `last reached ${lengthUntil(ledger, checkedAt)} earlier`;
}

export function describeOrigin({ id, origin, by, savedAt }: SnapshotInfo): string {
  if (origin === 'scheduled') return `Snapshot #${id}, taken on schedule`;
  if (origin === 'live') return `Snapshot #${id}, taken by ${by}`;
  return `Snapshot #${id}, rebuilt from history by ${by} at ${formatUtc(savedAt)}`;
}

/** All that is not current: each distinct failure first, then one line a member and state. */
export function listBacklog(ledger: Ledger): Backlog[] {
  return WORST_FIRST.flatMap((state) => {
    const byMember = Map.groupBy(
      ledger.cells.filter((cell) => cell.state === state),
      (cell) => cell.repo,
    );
    return [...byMember].flatMap(([repo, ofMember]) => {
      const byReason = [...Map.groupBy(ofMember, (cell) => cell.reason).values()].sort(
        (a, b) => b.length - a.length,
      );
      return (state === 'failed' ? byReason : [byReason.flat()]).map((cells) => {
        const since = oldestStaleSince({ ...ledger, cells });
        return {
          repo,
          state,
          cells:
            cells.length > MOST_NAMED_CELLS
              ? plural(cells.length, 'cell')
              : cells.map((cell) => cell.name).join(', '),
          staleFor: since === null ? '' : lengthUntil(ledger, since),
          reason: cells[0]?.reason ?? '',
        };
      });
    });
  });
}

function lengthUntil(ledger: Ledger, since: string): string {
  return formatAge(Date.parse(ledger.takenAt) - Date.parse(since));
}
