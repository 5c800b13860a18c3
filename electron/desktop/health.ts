import type { Ledger } from '../../shared/contract/ledger.ts';
import { failedCells, failingMembers, isHealthy, plural } from '../../shared/describe.ts';
import type { Session } from '../../shared/desktop-contract.ts';
import { applyLedgerChange } from '../../shared/ledger-change.ts';
import type { SessionKeeper } from './session.ts';

/** What the tray shows. It holds no age, which would be wrong a second later. */
export interface Health {
  level: 'current' | 'stale' | 'trouble' | 'unknown';
  lines: string[];
}

const WITHOUT_LEDGER: Record<Session['state'], string> = {
  opening: 'Opening the workspace',
  connected: 'Reading the ledger',
  disconnected: 'Disconnected from the engine',
  failed: 'The workspace cannot be opened',
};

export function healthOf(state: Session['state'], ledger: Ledger | null): Health {
  if (state !== 'connected' || ledger === null) return { level: 'unknown', lines: [WITHOUT_LEDGER[state]] };
  const failing = failingMembers(ledger).length;
  const failed = failedCells(ledger).length;
  const troubles = [
    ...(failing > 0 ? [`${plural(failing, 'member')} failing`] : []),
    ...(failed > 0 ? [`${plural(failed, 'cell')} failed`] : []),
  ];
  return {
    level: troubles.length > 0 ? 'trouble' : isHealthy(ledger) ? 'current' : 'stale',
    lines: [
      `${ledger.workspace}: ${ledger.lenses.current} of ${ledger.lenses.total} lenses current`,
      ...troubles,
      ...(ledger.chain.state === 'paused' ? ['The chain is paused'] : []),
      ...(ledger.chain.state === 'exclusive' ? ['The exclusive gate holds the chain'] : []),
    ],
  };
}

/** Calls `show` now, and again whenever the health is different. */
export function watchHealth(session: SessionKeeper, show: (health: Health) => void): void {
  let ledger: Ledger | null = null;
  let shown = '';

  function refresh(next: Ledger | null): void {
    ledger = next;
    const health = healthOf(session.current().state, ledger);
    if (JSON.stringify(health) === shown) return;
    shown = JSON.stringify(health);
    show(health);
  }

  function readAgain(): void {
    refresh(null);
    // Refused while there is no line; the next connection asks again.
    session.request('ledger.get', {}).then(refresh, () => {});
  }

  session.subscribe((event) => {
    if (event.name === 'desktop.session') readAgain();
    if (event.name === 'ledger.changed' && ledger !== null) refresh(applyLedgerChange(ledger, event.payload));
  });
  readAgain();
}
