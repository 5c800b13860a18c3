import type { Clock } from '../../shared/clock.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import {
  describeCounts,
  describeFailing,
  failedCells,
  failingMembers,
  oldestStaleSince,
  plural,
} from '../../shared/describe.ts';
import type { Session } from '../../shared/desktop-contract.ts';
import { type Health, healthOf, type LagTarget } from '../../shared/health.ts';
import { applyLedgerChange } from '../../shared/ledger-change.ts';
import type { SessionKeeper } from './session.ts';

/** What the tray shows. It holds no age, which would be wrong a second later. */
export interface TrayStatus {
  icon: 'current' | 'working' | 'stale' | 'trouble' | 'unknown';
  lines: string[];
}

const ICONS: Record<Health, TrayStatus['icon']> = {
  healthy: 'current',
  working: 'working',
  late: 'stale',
  held: 'stale',
  broken: 'trouble',
  unknown: 'unknown',
};

const WITHOUT_LEDGER: Record<Session['state'], string> = {
  opening: 'Opening the workspace',
  connected: 'Reading the ledger',
  disconnected: 'Disconnected from the engine',
  failed: 'The workspace cannot be opened',
};

export function trayStatusOf(state: Session['state'], ledger: Ledger | null, lag?: LagTarget): TrayStatus {
  if (state !== 'connected' || ledger === null) return { icon: 'unknown', lines: [WITHOUT_LEDGER[state]] };
  const failing = failingMembers(ledger);
  const failed = failedCells(ledger);
  return {
    icon: ICONS[healthOf(ledger, lag)],
    lines: [
      `${ledger.workspace}: ${describeCounts(ledger)}`,
      ...(failing.length > 0 ? [describeFailing(failing)] : []),
      ...(failed.length > 0 ? [`${plural(failed.length, 'cell')} failed`] : []),
      ...(ledger.chain.state === 'paused' ? ['The chain is paused'] : []),
      ...(ledger.chain.state === 'exclusive' ? ['The exclusive gate holds the chain'] : []),
    ],
  };
}

/** Calls `show` now, and again whenever the status is different. */
export function watchTrayStatus(
  session: SessionKeeper,
  clock: Clock,
  show: (status: TrayStatus) => void,
): void {
  let ledger: Ledger | null = null;
  let targetMs = 0;
  let shown = '';
  let cancelTimer = (): void => undefined;

  function refresh(next: Ledger | null): void {
    ledger = next;
    const { state, clockOffsetMs } = session.current();
    const nowMs = clock.now() + clockOffsetMs;
    const status = trayStatusOf(state, ledger, { nowMs, targetMs });
    // No event tells when a stale cell passes the target.
    const since = status.icon === 'working' && ledger !== null ? oldestStaleSince(ledger) : null;
    cancelTimer();
    if (since !== null)
      cancelTimer = clock.after(Date.parse(since) + targetMs + 1 - nowMs, () => refresh(ledger));
    if (JSON.stringify(status) === shown) return;
    shown = JSON.stringify(status);
    show(status);
  }

  async function read(): Promise<void> {
    try {
      targetMs = (await session.request('workspace.get', {})).targetLagMs;
      refresh(await session.request('ledger.get', {}));
    } catch {
      // Refused while there is no line; the next connection asks again.
    }
  }

  function readAgain(): void {
    refresh(null);
    void read();
  }

  session.subscribe((event) => {
    if (event.name === 'desktop.session') readAgain();
    if (event.name === 'workspace.changed') void read();
    if (event.name === 'ledger.changed' && ledger !== null) refresh(applyLedgerChange(ledger, event.payload));
  });
  readAgain();
}
