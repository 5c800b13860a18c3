import type { Alert, alertRequests } from '../../shared/contract/alerts.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
import { isUnderWay } from '../../shared/contract/dispatch.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { AlertBook } from './alert-book.ts';
import type { AlertHost } from './alert-host.ts';
import { pruneAlerts } from './alert-rows.ts';
import { listAlerts, readChannels, toAlert } from './alert-views.ts';
import { FindingAlerts } from './finding-alerts.ts';
import { sendDigest } from './findings-digest.ts';
import { clip } from './message.ts';
import { type Chores, startScheduledJobs } from './scheduled-jobs.ts';
import { watchLedger } from './watch-ledger.ts';

const VERDICT_WAIT_MS = 30 * SECOND_MS;
const PROBLEM_LIMIT = 500;

/** The alert rules, the two outboxes and the scheduled-job queue. */
export function startAlerts(
  host: AlertHost,
  chores: Omit<Chores, 'sendDigest'>,
): { handlers: Handlers<typeof alertRequests, Caller>; findings: FindingAlerts; stop(): Promise<void> } {
  const stopping = new AbortController();

  /** Announces a run of changes once, after the transaction that made them. */
  function announcer(name: 'alerts.changed' | 'schedule.changed'): () => void {
    let isDue = false;
    return () => {
      if (isDue) return;
      isDue = true;
      queueMicrotask(() => {
        isDue = false;
        host.emit({ name, payload: {} });
      });
    };
  }

  const alertsChanged = announcer('alerts.changed');
  const book = new AlertBook(host, alertsChanged);
  const pruneOwn = (beforeMs: number, limit: number): number => {
    const pruned = pruneAlerts(host.control, beforeMs, limit);
    if (pruned > 0) alertsChanged();
    return pruned;
  };
  const schedule = startScheduledJobs(
    host,
    { ...chores, pruners: [...chores.pruners, pruneOwn], sendDigest: (run) => sendDigest(host, book, run) },
    announcer('schedule.changed'),
  );
  const rules = host.longLived ? watchLedger(host, book) : null;
  if (host.longLived) for (const outbox of book.outboxes) outbox.start();
  const unsubscribe = host.subscribe((event) => {
    if (event.name !== 'workspace.changed') return;
    // Quiet hours may have moved.
    book.notifications.wake();
    alertsChanged();
  });

  const read = (id: number): Alert => toAlert(host, book, book.get(id));

  // A host that lives for one verb sends only what that verb asked for: its shell may lack the secrets of the rest.
  const askedFor = new Set<number | null>();
  function deliver(alertId: number): void {
    if (host.longLived) return;
    askedFor.add(alertId);
    for (const outbox of book.outboxes) outbox.start({ only: (row) => askedFor.has(row.topic) });
  }

  function verdictOn(id: number): Promise<Alert> {
    return new Promise((resolve) => {
      const finish = (): void => {
        cancelTimer();
        stopListening();
        stopping.signal.removeEventListener('abort', finish);
        resolve(read(id));
      };
      const cancelTimer = host.clock.after(VERDICT_WAIT_MS, finish);
      const stopListening = host.subscribe((event) => {
        if (event.name === 'alerts.changed' && !read(id).deliveries.some(isUnderWay)) finish();
      });
      stopping.signal.addEventListener('abort', finish);
    });
  }

  return {
    findings: new FindingAlerts(host, book),
    handlers: {
      'alerts.list': ({ only, limit }) => listAlerts(host, book, only ?? 'all', limit),
      'alerts.channels': () => readChannels(host, book),
      'alerts.willReport'(_, { signal }) {
        book.reports.add(signal);
        return {};
      },
      'alerts.shown'({ id, problem }, { signal }) {
        book.reports.report(signal, id, problem && clip(problem, PROBLEM_LIMIT));
        return {};
      },
      'alerts.acknowledge'({ id }, { operator }) {
        book.acknowledge(id, operator);
        return read(id);
      },
      'alerts.silence'({ id, until }, { operator }) {
        book.silence(id, until === null ? null : Date.parse(until), operator);
        return read(id);
      },
      'alerts.resend'({ id }) {
        const alertId = book.resend(id);
        deliver(alertId);
        return verdictOn(alertId);
      },
      'alerts.test'(_, { operator }) {
        const id = book.fireTest(operator);
        deliver(id);
        return verdictOn(id);
      },
      'schedule.list': () => schedule.list(),
      async 'schedule.cancel'({ id }, { operator }) {
        await schedule.cancel(id, operator);
        return {};
      },
      'schedule.retry'({ id }) {
        schedule.retry(id);
        return {};
      },
      'repopulate.schedule': ({ at, repo }, { operator }) => ({
        id: schedule.repopulateAt(Date.parse(at), repo ?? null, operator),
        at,
      }),
    },
    async stop() {
      stopping.abort();
      unsubscribe();
      await Promise.all([rules?.stop(), schedule.stop(), ...book.outboxes.map((outbox) => outbox.stop())]);
    },
  };
}
