import type { Cell, Ledger } from '../../shared/contract/ledger.ts';
import { sampleCell, sampleLedger } from '../../shared/ledger.fixture.ts';
import { toIso } from '../../shared/time.ts';

/** A ledger at `atMs` with one lens, in the given state for each member. What is not current is so since 0. */
export function ledgerWith(states: Record<string, Cell['state']>, atMs = 0): Ledger {
  const current = Object.values(states).every((state) => state === 'current');
  return sampleLedger(Object.keys(states), {
    takenAt: toIso(atMs),
    lenses: { current: Number(current), total: 1 },
    cells: Object.entries(states).map(([repo, state]) =>
      sampleCell(repo, 'churn', { state, staleSince: state === 'current' ? null : toIso(0) }),
    ),
  });
}
