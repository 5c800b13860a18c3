import type { Alert, AlertChannels, Asked, Delivery } from '../../shared/contract/alerts.ts';
import { isUnderWay } from '../../shared/contract/dispatch.ts';
import { toIso } from '../../shared/time.ts';
import type { Wait } from '../dispatch/durable-queue.ts';
import { type Channel, timezoneOf } from '../workspace/on-call-settings.ts';
import type { AlertBook } from './alert-book.ts';
import type { AlertHost } from './alert-host.ts';
import { type AlertRow, readSilence, selectAlerts, toFacts } from './alert-rows.ts';
import { endpointsOf, readTarget } from './endpoints.ts';
import type { Delay, Outbox } from './message.ts';
import { DESKTOP_LANE } from './notification-outbox.ts';
import { describeQuietHours } from './quiet-hours.ts';
import { GONE } from './webhook-outbox.ts';

const FILTERS = {
  all: 'TRUE',
  firing: 'resolved_at IS NULL',
  trouble: `rule NOT IN ('findings', 'findings_digest')`,
  dead: `id IN (SELECT alert_id FROM dispatches WHERE state = 'dead')`,
};

export function listAlerts(
  host: AlertHost,
  book: AlertBook,
  only: keyof typeof FILTERS,
  limit: number,
): Alert[] {
  return selectAlerts(
    host.control,
    `${FILTERS[only]} ORDER BY resolved_at IS NOT NULL, id DESC LIMIT ?`,
    limit,
  ).map((row) => toAlert(host, book, row));
}

export function toAlert(host: AlertHost, book: AlertBook, row: AlertRow): Alert {
  const nowMs = host.clock.now();
  const silence = readSilence(host.control, row.subject);
  return {
    ...toFacts(row),
    state: row.resolvedAt === null ? 'firing' : 'resolved',
    acknowledged:
      row.acknowledgedAt === null ? null : { at: toIso(row.acknowledgedAt), by: row.acknowledgedBy ?? '' },
    silenced:
      silence !== undefined && silence.until > nowMs ? { until: toIso(silence.until), by: silence.by } : null,
    deliveries: book.outboxes
      .flatMap((outbox) => deliveriesOf(outbox, row.id, nowMs))
      .sort((a, b) => a.id - b.id),
  };
}

function deliveriesOf(outbox: Outbox, alertId: number, nowMs: number): Delivery[] {
  const lanesAhead = new Set<string>();
  return outbox.ofTopic(alertId).map((row) => {
    const { id, lane, state, attempts, payload } = row;
    let { until, by }: Wait<Delay> = { until: row.dueAt, by: null };
    if (state === 'pending') {
      ({ until, by } = outbox.waitOf(row, nowMs));
      if (lanesAhead.has(lane)) by = 'earlier delivery';
      else if (lane === DESKTOP_LANE && row.tries === 0 && until > nowMs) by ??= 'digest';
    }
    if (isUnderWay(row)) lanesAhead.add(lane);
    const { id: messageId, event, to } = payload;
    return { id, messageId, event, to, state, dueAt: toIso(until), heldBy: by, attempts };
  });
}

function askedBy({ findings, findings_digest }: Channel): Asked {
  return { findings, digest: findings_digest ?? null };
}

export function readChannels(host: AlertHost, book: AlertBook): AlertChannels {
  const workspace = host.workspace();
  const { quiet_hours: quietHours, digest } = workspace.alerts;
  const count = host.control.prepare<[string], { waiting: number; dead: number; deliveredAt: number | null }>(
    `SELECT count(*) FILTER (WHERE ended_at IS NULL) AS waiting, count(*) FILTER (WHERE state = 'dead') AS dead,
       max(ended_at) FILTER (WHERE state = 'done') AS deliveredAt
     FROM dispatches WHERE queue = 'webhooks' AND lane = ?`,
  );
  return {
    quietHours: quietHours === undefined ? null : describeQuietHours(quietHours),
    timezone: timezoneOf(workspace),
    digestMs: digest,
    asked: askedBy(workspace.alerts),
    endpoints: endpointsOf(workspace).map(({ id, label, settings }) => {
      const { waiting = 0, dead = 0, deliveredAt = null } = count.get(id) ?? {};
      const target = readTarget(settings);
      return {
        id,
        label,
        format: settings.format,
        secretEnv: settings.secret_env ?? null,
        problem: 'problem' in target ? target.problem : book.gone.get(id) === target.url.href ? GONE : null,
        waiting,
        dead,
        lastDeliveredAt: toIso(deliveredAt),
        asked: askedBy(settings),
      };
    }),
  };
}
