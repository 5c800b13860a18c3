import { type Change, MAX_CHANGES_LISTED } from '../../shared/contract/changes.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { DispatchLoop } from '../dispatch/dispatch-loop.ts';
import { CHANGE_SOURCE, keyOf, lastJudgedChange } from '../past/judged-commits.ts';
import type { AlertHost } from './alert-host.ts';
import type { FindingAlerts } from './finding-alerts.ts';
import { judgeGrowth } from './judge-growth.ts';

/** The changes of one push are worked out one by one. Waiting this long makes one notification of most. */
const GATHER_MS = 1000;
const PAGE = 200;

/**
 * Gives each pushed change its one chance of an alert, and follows those that leave their branch and come back.
 * It keeps nothing in memory, so an engine that was killed goes on where control.db says.
 */
export function watchChanges(host: AlertHost, alerts: FindingAlerts): { stop(): Promise<void> } {
  const { clock, control } = host;
  const engine = host.connect('alerts');
  let isStopping = false;

  function judge(change: Change): void {
    const { repo, commit, state, why, filledIn, introduced, counts } = change;
    if (state === 'withdrawn')
      return alerts.withdraw({ repo, commit, why: why ?? 'It is no longer on its branch.' });
    alerts.restore({ repo, commit });
    const unlisted = counts.introduced - introduced.length;
    // A build may come before or after its change, so judgeGrowth alone tells of it.
    const findings = introduced.filter(({ rule }) => rule !== 'binary_growth');
    if (!filledIn) alerts.announce({ ...change, source: CHANGE_SOURCE, findings, unlisted });
  }

  async function judgeNew(): Promise<void> {
    // A warehouse that was rebuilt has filled that change in, and its sequence then says nothing of the pushes.
    const last = lastJudgedChange(control);
    const known = last && (await engine.request('changes.get', { repo: last.repo, commit: last.commit }));
    let afterSequence = known?.filledIn === false ? (known.sequence ?? 0) : 0;
    while (!isStopping) {
      const { changes } = await engine.request('changes.list', { afterSequence, limit: PAGE });
      control.transaction(() => changes.forEach(judge))();
      if (changes.length < PAGE) return;
      afterSequence = changes.at(-1)?.sequence ?? Infinity;
    }
  }

  async function followWithdrawals(): Promise<void> {
    const { changes: gone } = await engine.request('changes.list', {
      afterSequence: 0,
      state: 'withdrawn',
      limit: MAX_CHANGES_LISTED,
    });
    const before = new Map(alerts.withdrawn().map((ref) => [keyOf(ref), ref]));
    control.transaction(() => {
      for (const change of gone) if (!before.delete(keyOf(change))) judge(change);
    })();
    for (const { repo, commit } of before.values()) {
      const change = await engine.request('changes.get', { repo, commit });
      if (change !== null && change.state !== 'waiting') control.transaction(judge)(change);
    }
  }

  const loop = new DispatchLoop({
    clock,
    intervalMs: GATHER_MS,
    maxIdleIntervalMs: 5 * MINUTE_MS,
    soleWriter: true,
    async tick() {
      await judgeNew();
      await followWithdrawals();
      await judgeGrowth(host, engine, alerts);
      return false;
    },
    onError: (error) => host.log.error({ err: error }, 'Changes could not be looked at for alerts'),
  });
  engine.subscribe(({ name }) => {
    if (name === 'changes.changed') loop.wakeAt(clock.now() + GATHER_MS);
  });
  loop.start();

  return {
    async stop() {
      isStopping = true;
      await loop.stop();
      engine.close();
    },
  };
}
