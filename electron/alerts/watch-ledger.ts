import { applyLedgerChange } from '../../shared/ledger-change.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { DispatchLoop } from '../dispatch/dispatch-loop.ts';
import type { AlertBook } from './alert-book.ts';
import type { AlertHost } from './alert-host.ts';
import { findBreaches, reposWithFailure } from './rules.ts';

/** Applies the rules at each change of the ledger and at each threshold. It runs no statement while all is well. */
export function watchLedger(host: AlertHost, book: AlertBook): { stop(): Promise<void> } {
  let ledger = host.ledger();
  let failing = new Set<string>();
  let nextThreshold: number | null = null;
  const startedAt = host.clock.now();
  const mendedAt = new Map<string, number>();
  let firing = book.firing();

  function applyRules(): void {
    const nowMs = host.clock.now();
    const stillFailing = reposWithFailure(ledger);
    for (const name of failing.difference(stillFailing)) mendedAt.set(name, nowMs);
    failing = stillFailing;

    const { targetLagMs, pollMs } = host.workspace();
    const firedAt = (subject: string): number | undefined => firing.get(subject)?.firedAt;
    const breaches = findBreaches(ledger, { nowMs, targetLagMs, pollMs, startedAt, mendedAt, firedAt });
    const changes: (() => void)[] = [];
    nextThreshold = null;
    for (const breach of breaches) {
      const alert = firing.get(breach.subject);
      if (alert !== undefined) {
        if (book.isOutOfDate(alert, breach)) changes.push(() => book.explain(alert.id, breach));
      } else if (breach.firesAt <= nowMs) changes.push(() => book.fire(breach));
      else nextThreshold = Math.min(nextThreshold ?? Infinity, breach.firesAt);
    }
    const subjects = new Set(breaches.map((breach) => breach.subject));
    for (const [subject, { id }] of firing) if (!subjects.has(subject)) changes.push(() => book.resolve(id));
    if (changes.length === 0) return;
    firing = host.control.transaction(() => {
      for (const change of changes) change();
      return book.firing();
    })();
  }

  const loop = new DispatchLoop({
    clock: host.clock,
    intervalMs: 500,
    maxIdleIntervalMs: 5 * MINUTE_MS,
    soleWriter: true,
    tick() {
      applyRules();
      // One pass leaves nothing over, and the next threshold is to be asked for at once.
      return false;
    },
    nextDueAt: () => nextThreshold,
    onError: (error) => host.log.error({ err: error }, 'An alert could not be recorded'),
  });
  const unsubscribe = host.subscribe((event) => {
    // An engine's last ledger shows no hold, although its pause lives on.
    if (event.name === 'ledger.changed' && event.payload.chain.state !== 'offline')
      ledger = applyLedgerChange(ledger, event.payload);
    else if (event.name !== 'workspace.changed') return;
    loop.wake();
  });
  loop.start();

  return {
    stop() {
      unsubscribe();
      return loop.stop();
    },
  };
}
