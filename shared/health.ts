import type { Ledger } from './contract/ledger.ts';
import { hasFailure, isHealthy, oldestStaleSince } from './describe.ts';

/** `working`: cells are stale, and the chain is seeing to them. `late`: one has been for longer than the target. */
export type Health = 'healthy' | 'working' | 'late' | 'held' | 'broken' | 'unknown';

export interface LagTarget {
  nowMs: number;
  targetMs: number;
}

/** The one verdict on a ledger, for the header, the tray and a snapshot. Without `lag` nothing is late. */
export function healthOf(ledger: Ledger, lag?: LagTarget): Health {
  const { members, chain } = ledger;
  if (members.length === 0) return 'unknown';
  if (hasFailure(ledger)) return 'broken';
  if (chain.state === 'paused' || chain.state === 'exclusive') return 'held';
  if (isHealthy(ledger)) return 'healthy';
  const since = oldestStaleSince(ledger);
  return lag && since !== null && lag.nowMs - Date.parse(since) > lag.targetMs ? 'late' : 'working';
}
