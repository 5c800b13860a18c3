import type { Ledger, LedgerChange } from '../../shared/contract/ledger.ts';
import type { Database } from '../sqlite/database.ts';

/**
 * Opens a member's episode when its head moves, and ends it when all its lenses are current at that head.
 * `last` is the previous engine's ledger, so that a restart neither looks like a push nor ends an episode.
 */
export function createLagRecorder(
  control: Database,
  last: Ledger | null,
): (ledger: Ledger, change: LedgerChange) => void {
  const listOpen = control.prepare('SELECT repo FROM lag_episodes WHERE ended_at IS NULL').pluck();
  const open = control.prepare('INSERT OR IGNORE INTO lag_episodes (repo, started_at) VALUES (?, ?)');
  const end = control.prepare(
    'UPDATE lag_episodes SET ended_at = max(?, started_at) WHERE repo = ? AND ended_at IS NULL',
  );
  const drop = control.prepare('DELETE FROM lag_episodes WHERE repo = ? AND ended_at IS NULL');
  const heads = new Map(last?.members.map((member) => [member.name, member.head]));

  return (ledger, change) => {
    const atMs = Date.parse(change.takenAt);
    for (const { name, head } of change.members) {
      if (head === null || head === heads.get(name)) continue;
      open.run(name, atMs);
      heads.set(name, head);
    }
    const waiting = listOpen.all() as string[];
    if (waiting.length === 0) return;
    const members = new Map(ledger.members.map((member) => [member.name, member]));
    const behind = new Set<string>();
    for (const cell of ledger.cells)
      if (cell.kind === 'lens' && cell.state !== 'current') behind.add(cell.repo);
    for (const repo of waiting) {
      const member = members.get(repo);
      if (member === undefined) drop.run(repo);
      else if (member.publishedHead === member.head && !behind.has(repo)) end.run(atMs, repo);
    }
  };
}
