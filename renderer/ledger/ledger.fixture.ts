import type { Cell, Ledger, Member } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';

/** A ledger at `atMs` with one lens, in the given state for each member. What is not current is so since 0. */
export function ledgerWith(states: Record<string, Cell['state']>, atMs = 0): Ledger {
  const current = Object.values(states).every((state) => state === 'current');
  return {
    format: 1,
    workspace: 'nordisk',
    takenAt: toIso(atMs),
    lenses: { current: Number(current), total: 1 },
    chain: { state: 'idle', hold: null, queued: 0, running: null, repopulate: null },
    notices: [],
    members: Object.keys(states).map((name) => ({ name, error: null }) as Member),
    cells: Object.entries(states).map(
      ([repo, state]) =>
        ({ repo, name: 'churn', state, staleSince: state === 'current' ? null : toIso(0) }) as Cell,
    ),
  };
}
