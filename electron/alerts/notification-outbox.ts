import type { Notification } from '../../shared/contract/alerts.ts';
import { plural } from '../../shared/describe.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { DurableQueue, type Row, type Wait } from '../dispatch/durable-queue.ts';
import { timezoneOf } from '../workspace/on-call-settings.ts';
import type { AlertHost } from './alert-host.ts';
import {
  clip,
  headlineOf,
  type Message,
  type OutboxOptions,
  silenceOn,
  type Delay,
  type Outbox,
} from './message.ts';
import { quietUntil } from './quiet-hours.ts';

export const DESKTOP_LANE = 'desktop';
export const NOTIFICATION_CLAIM_LIMIT_MS = 10 * SECOND_MS;
const MAX_TRIES = 8;
const HEADLINES_SHOWN = 4;
const BODY_LIMIT = 400;

export function createNotificationOutbox(host: AlertHost, options: OutboxOptions): Outbox {
  function quietHoursOn({ payload }: Row<Message>, atMs: number): Wait<Delay> | null {
    const workspace = host.workspace();
    const urgent = payload.event === 'alert.fired' && payload.alert.severity === 'failure';
    if (urgent || payload.event === 'alert.test' || workspace.alerts.quiet_hours === undefined) return null;
    const until = quietUntil(workspace.alerts.quiet_hours, timezoneOf(workspace), atMs);
    return until === null ? null : { until, by: 'quiet hours' };
  }

  return new DurableQueue<Message, Delay>(host, {
    name: 'notifications',
    claimLimitMs: NOTIFICATION_CLAIM_LIMIT_MS,
    maxTries: () => MAX_TRIES,
    together: true,
    delayOf: (row, atMs) => silenceOn(row, atMs, options) ?? quietHoursOn(row, atMs),
    perform([first, ...others]) {
      const windows = host.windows();
      if (windows > 0) {
        const payload = toNotification(
          first.payload,
          others.map((row) => row.payload),
        );
        host.emit({ name: 'alerts.notify', payload });
        return { ok: true, outcome: `Handed to ${plural(windows, 'window')}` };
      }
      for (const { payload } of [first, ...others]) {
        const level = payload.event === 'alert.fired' ? 'warn' : 'info';
        host.log[level]({ event: payload.event, alert: payload.alert }, headlineOf(payload));
      }
      return { ok: true, outcome: 'Written to the log, as no window is open' };
    },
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
  const isResolve = (message: Message): number => Number(message.event === 'alert.resolved');
  const all = [first, ...others].sort((a, b) => isResolve(a) - isResolve(b));
  const lines = all.slice(0, HEADLINES_SHOWN).map(headlineOf);
  if (all.length > lines.length) lines.push(`and ${all.length - lines.length} more`);
  const title = `${plural(all.length, 'alert')} ${all.every(isResolve) ? 'resolved ' : ''}in ${workspace}`;
  return { id, title, body: lines.join('\n'), place: { pane: 'alerts' } };
}
