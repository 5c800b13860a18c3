import { type Notification, SHOW_LIMIT_MS } from '../../shared/contract/alerts.ts';
import { plural } from '../../shared/describe.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { type AttemptResult, DurableQueue, type Row, type Wait } from '../dispatch/durable-queue.ts';
import { timezoneOf } from '../workspace/on-call-settings.ts';
import type { AlertHost } from './alert-host.ts';
import {
  clip,
  digestOf,
  headlineOf,
  type Message,
  type OutboxOptions,
  refuseRepeat,
  silenceOn,
  type Delay,
  type Outbox,
} from './message.ts';
import { quietUntil } from './quiet-hours.ts';
import type { WindowReports } from './window-reports.ts';

export const DESKTOP_LANE = 'desktop';
export const NOTIFICATION_CLAIM_LIMIT_MS = SHOW_LIMIT_MS + 5 * SECOND_MS;
const MAX_TRIES = 8;
const MAX_TEST_TRIES = 2;
const HEADLINES_SHOWN = 4;
const BODY_LIMIT = 400;

export function createNotificationOutbox(
  host: AlertHost,
  options: OutboxOptions,
  reports: WindowReports,
): Outbox {
  function quietHoursOn({ payload }: Row<Message>, atMs: number): Wait<Delay> | null {
    const workspace = host.workspace();
    const urgent = payload.event === 'alert.fired' && payload.alert.severity === 'failure';
    if (urgent || payload.event === 'alert.test' || workspace.alerts.quiet_hours === undefined) return null;
    const until = quietUntil(workspace.alerts.quiet_hours, timezoneOf(workspace), atMs);
    return until === null ? null : { until, by: 'quiet hours' };
  }

  function log(rows: Row<Message>[]): void {
    for (const { payload } of rows) {
      const level = payload.event === 'alert.fired' ? 'warn' : 'info';
      host.log[level]({ event: payload.event, alert: payload.alert }, headlineOf(payload));
    }
  }

  async function notify(
    rows: [Row<Message>, ...Row<Message>[]],
    signal: AbortSignal,
  ): Promise<AttemptResult> {
    const windows = host.windows();
    if (windows === 0) {
      log(rows);
      return { ok: true, outcome: 'Written to the log, as no window is open' };
    }
    const [first, ...others] = rows;
    const payload = toNotification(
      first.payload,
      others.map((row) => row.payload),
    );
    const report = reports.reporting > 0 ? reports.problemWith(payload.id, signal) : undefined;
    host.emit({ name: 'alerts.notify', payload });
    if (report === undefined)
      return {
        ok: true,
        outcome: `Handed to ${plural(windows, 'window')} of an older release, which cannot confirm it`,
      };
    const problem = await report;
    if (problem === null) return { ok: true, outcome: 'Shown on the desktop' };
    log(rows.filter(({ tries }) => tries === 0));
    return { ok: false, outcome: `Not shown: ${problem}` };
  }

  return new DurableQueue<Message, Delay>(host, {
    name: 'notifications',
    claimLimitMs: NOTIFICATION_CLAIM_LIMIT_MS,
    // A test has an operator waiting for its verdict.
    maxTries: ({ event }) => (event === 'alert.test' ? MAX_TEST_TRIES : MAX_TRIES),
    batchLimit: () => Infinity,
    delayOf: (row, atMs) => silenceOn(row, atMs, options) ?? quietHoursOn(row, atMs),
    refusalOf: refuseRepeat,
    perform: notify,
    onChange: options.onChange,
  });
}

/** When a notification written now goes out: at the close of the open digest window, or of one that it opens. */
export function digestClosesAt(outbox: Outbox, digestMs: number, nowMs: number): number {
  const waiting = outbox.open().filter((row) => row.tries === 0 && row.dueAt > nowMs);
  return Math.min(nowMs + digestMs, ...waiting.map((row) => row.dueAt));
}

function toNotification(first: Message, others: Message[]): Notification {
  const { id, alert, event, workspace } = first;
  if (others.length === 0) {
    const body =
      event === 'alert.resolved' ? `In ${workspace}.` : `${clip(alert.why, BODY_LIMIT)}\n${alert.remedy}`;
    return { id, title: headlineOf(first), body, place: alert.place };
  }
  const { title, ordered: all } = digestOf([first, ...others]);
  const lines = all.slice(0, HEADLINES_SHOWN).map(headlineOf);
  if (all.length > lines.length) lines.push(`and ${all.length - lines.length} more`);
  return { id, title, body: lines.join('\n'), place: { pane: 'alerts' } };
}
