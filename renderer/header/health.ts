import type { Ledger } from '../../shared/contract/ledger.ts';
import { hasFailure, isHealthy, oldestStaleSince } from '../../shared/describe.ts';

/** `working`: cells are stale, and the chain is seeing to them in good time. */
export type Health = 'healthy' | 'working' | 'late' | 'held' | 'broken';

export function healthOf(ledger: Ledger, nowMs: number, targetLagMs: number): Health {
  const { chain } = ledger;
  if (hasFailure(ledger)) return 'broken';
  if (chain.state === 'paused' || chain.state === 'exclusive') return 'held';
  if (isHealthy(ledger)) return 'healthy';
  const since = oldestStaleSince(ledger);
  return since !== null && nowMs - Date.parse(since) > targetLagMs ? 'late' : 'working';
}
