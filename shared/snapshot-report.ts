import type { Cell, Ledger, Member } from './contract/ledger.ts';
import type { SnapshotInfo } from './contract/snapshots.ts';
import { describeLenses, plural } from './describe.ts';
import { formatDuration } from './time.ts';

/** Cells of one member that are behind for the same reason. */
export interface Backlog {
  repo: string;
  state: Cell['state'];
  /** Their names, or their number when there are many. */
  cells: string;
  staleFor: string;
  reason: string;
}

const MOST_NAMED_CELLS = 4;
const WORST_FIRST: Cell['state'][] = ['failed', 'missing', 'stale'];

/** "2025-03-14 02:47:00 UTC": a report travels, so it names its zone. */
export function formatUtc(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}

export function failingMembers(ledger: Ledger): Member[] {
  return ledger.members.filter((member) => member.error !== null);
}

/** The count of lenses at the ledger's own instant, never without the members whose errors make it old news. */
export function describeHeadline(ledger: Ledger): string {
  const lenses = describeLenses(ledger, Date.parse(ledger.takenAt));
  const failing = failingMembers(ledger).length;
  return failing === 0
    ? lenses
    : `${lenses}; ${plural(failing, 'member has an error', 'members have errors')}`;
}

export function describeLastSeen({ checkedAt }: Member, ledger: Ledger): string {
  return checkedAt === null ? 'never reached' : `last reached ${lengthUntil(ledger, checkedAt)} earlier`;
}

export function describeOrigin({ id, origin, by, savedAt }: SnapshotInfo): string {
  if (origin === 'scheduled') return `Snapshot #${id}, taken on schedule`;
  if (origin === 'live') return `Snapshot #${id}, taken by ${by}`;
  return `Snapshot #${id}, rebuilt from history by ${by} at ${formatUtc(savedAt)}`;
}

/** All that is not current, failures first. */
export function listBacklog(ledger: Ledger): Backlog[] {
  return WORST_FIRST.flatMap((state) => {
    const inState = ledger.cells.filter((cell) => cell.state === state);
    const groups = Map.groupBy(inState, (cell) => JSON.stringify([cell.repo, cell.reason]));
    return [...groups].map(([id, cells]) => {
      const [repo, reason] = JSON.parse(id) as [string, string | null];
      const since = cells.flatMap((cell) => cell.staleSince ?? []).sort()[0];
      return {
        repo,
        state,
        cells:
          cells.length > MOST_NAMED_CELLS
            ? plural(cells.length, 'cell')
            : cells.map((cell) => cell.name).join(', '),
        staleFor: since === undefined ? '' : lengthUntil(ledger, since),
        reason: reason ?? '',
      };
    });
  });
}

function lengthUntil(ledger: Ledger, since: string): string {
  return formatDuration(Date.parse(ledger.takenAt) - Date.parse(since));
}
