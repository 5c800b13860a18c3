import { z } from 'zod';
import { place } from '../place.ts';
import { SECOND_MS } from '../time.ts';
import { nothing, time } from './define.ts';
import { dispatch } from './dispatch.ts';

const notification = z.object({ id: z.string(), title: z.string(), body: z.string(), place });
export type Notification = z.infer<typeof notification>;

/** A window reports a notification as not shown if the desktop has not confirmed it by then. */
export const SHOW_LIMIT_MS = 5 * SECOND_MS;

export const webhookFormat = z.enum(['json', 'slack', 'pagerduty']);
export type WebhookFormat = z.infer<typeof webhookFormat>;

const alertEvent = z.enum([
  'alert.fired',
  'alert.acknowledged',
  'alert.resolved',
  'alert.test',
  'findings.introduced',
  'findings.digest',
]);
export type AlertEvent = z.infer<typeof alertEvent>;

const delivery = dispatch.extend({
  /** The same at every attempt: the `webhook-id` header. */
  messageId: z.string(),
  event: alertEvent,
  /** "Desktop", or an endpoint's label. */
  to: z.string(),
  heldBy: z.enum(['quiet hours', 'silence', 'digest', 'earlier delivery']).nullable(),
});
export type Delivery = z.infer<typeof delivery>;

/** What an alert says: on screen, and as the `data` of a webhook. */
const alertFacts = z.object({
  id: z.number(),
  rule: z.enum([
    'member_stale',
    'fold_failed',
    'fetch_failing',
    'chain_held',
    'test',
    'findings',
    'findings_digest',
  ]),
  severity: z.enum(['failure', 'warning', 'info']),
  repo: z.string().nullable(),
  title: z.string(),
  why: z.string(),
  remedy: z.string(),
  place,
  /** When the trouble began. */
  since: time,
  firedAt: time,
  resolvedAt: time.nullable(),
});
export type AlertFacts = z.infer<typeof alertFacts>;

/** Such an alert is news, not trouble that lasts: it is born resolved, and never fires. */
export function isOnFindings({ rule }: Pick<AlertFacts, 'rule'>): boolean {
  return rule === 'findings' || rule === 'findings_digest';
}

const alert = alertFacts.extend({
  state: z.enum(['firing', 'resolved']),
  acknowledged: z.object({ at: time, by: z.string() }).nullable(),
  /** A silence in force on this rule and place. */
  silenced: z.object({ until: time, by: z.string() }).nullable(),
  deliveries: z.array(delivery),
});
export type Alert = z.infer<typeof alert>;

/** What the desktop or a webhook is told of findings. Absent from an engine of an older release. */
const asked = z
  .object({
    /** True for those that gate. */
    findings: z.union([z.boolean(), z.array(z.string())]),
    /** A cron line. */
    digest: z.string().nullable(),
  })
  .optional();
export type Asked = z.infer<typeof asked>;

const endpoint = z.object({
  id: z.string(),
  /** Its name, its variable's name or its host: never the whole address. */
  label: z.string(),
  format: webhookFormat,
  secretEnv: z.string().nullable(),
  /** What is wrong with its variables in the engine's environment, or that it answered 410. */
  problem: z.string().nullable(),
  waiting: z.number(),
  dead: z.number(),
  lastDeliveredAt: time.nullable(),
  asked,
});
export type Endpoint = z.infer<typeof endpoint>;

const alertChannels = z.object({
  quietHours: z.string().nullable(),
  timezone: z.string(),
  digestMs: z.number(),
  asked,
  endpoints: z.array(endpoint),
});
export type AlertChannels = z.infer<typeof alertChannels>;

const scheduledJob = dispatch.extend({
  kind: z.enum(['snapshot', 'prune', 'resume', 'repopulate', 'findings_digest']),
  description: z.string(),
  /** Cancelling it skips one run. */
  recurring: z.boolean(),
  by: z.string().nullable(),
});
export type ScheduledJob = z.infer<typeof scheduledJob>;

export const MAX_ALERTS_LISTED = 10_000;

const byId = z.object({ id: z.int() });

export const alertRequests = {
  /** Firing alerts first, then newest first. `dead`: those with a dead delivery. `trouble`: all but those on findings. */
  'alerts.list': {
    params: z.object({
      only: z.enum(['firing', 'dead', 'trouble']).optional(),
      limit: z.int().min(1).max(MAX_ALERTS_LISTED).default(200),
    }),
    result: z.array(alert),
  },
  'alerts.channels': { params: nothing, result: alertChannels },
  /** From a window: it will answer each `alerts.notify` with `alerts.shown`. */
  'alerts.willReport': { params: nothing, result: nothing },
  /** `problem` is null if the desktop showed that notification. */
  'alerts.shown': { params: z.object({ id: z.string(), problem: z.string().nullable() }), result: nothing },
  'alerts.acknowledge': { params: byId, result: alert },
  /** Silences the alert's rule and place, later alerts included. Null ends the silence. */
  'alerts.silence': { params: byId.extend({ until: time.nullable() }), result: alert },
  /** Sends a dead delivery again, by the delivery's id. Answers as a test does. */
  'alerts.resend': { params: byId, result: alert },
  /** Answers when each delivery has succeeded or died, or after 30 s. */
  'alerts.test': { params: nothing, result: alert },
  /** Work to come, soonest first, then the latest that has ended. */
  'schedule.list': { params: nothing, result: z.array(scheduledJob) },
  /** Cancelling the end of a pause leaves the chain paused with no end. */
  'schedule.cancel': { params: byId, result: nothing },
  'schedule.retry': { params: byId, result: nothing },
  'repopulate.schedule': {
    params: z.object({ at: time, repo: z.string().optional() }),
    result: z.object({ id: z.number(), at: time }),
  },
};

export const alertEvents = {
  /** Each attached window shows it as a native notification. */
  'alerts.notify': notification,
  /** An alert, a delivery or an endpoint changed. */
  'alerts.changed': nothing,
  'schedule.changed': nothing,
};
