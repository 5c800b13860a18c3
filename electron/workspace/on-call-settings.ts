import { Cron } from 'croner';
import { z } from 'zod';
import { webhookFormat } from '../../shared/contract/alerts.ts';
import { ruleName } from '../../shared/contract/findings.ts';
import { duration, longDuration } from '../../shared/duration.ts';
import { HOUR_MS } from '../../shared/time.ts';
import { pathText, table } from './setting-types.ts';

const MAX_WEBHOOKS = 1000;

const QUIET_FIX = 'write two different times of day on the 24-hour clock, in quotes, such as "22:00-07:00"';
const ZONE_FIX = 'write the IANA name of a time zone, such as "Europe/Stockholm" or "UTC"';
const CRON_FIX =
  'write a cron line that comes due, with five fields (minute, hour, day, month, weekday), such as "0 * * * *"';
const FINDINGS_FIX = `write true for those that gate, false, or a list of rules in quotes from: ${ruleName.options.join(', ')}`;
const URL_FIX = 'write a whole http:// or https:// address, with no user name or password in it';
const VARIABLE_FIX =
  'write the name of an environment variable, such as "NORNIR_HOOK_SECRET", and not its value';

// An en dash is what a word processor makes of the hyphen.
const QUIET_FORM = /^\s*([01]?\d|2[0-4]):([0-5]\d)\s*[-–]\s*([01]?\d|2[0-4]):([0-5]\d)\s*$/;

/** Minutes after midnight. The start is quiet and the end is not. */
export interface QuietHours {
  start: number;
  end: number;
}

const quietHours = z.string({ error: QUIET_FIX }).transform((text, context): QuietHours => {
  const match = QUIET_FORM.exec(text);
  const minuteAt = (group: number): number => {
    const minute = Number(match?.[group]) * 60 + Number(match?.[group + 1]);
    return minute > 24 * 60 ? NaN : minute % (24 * 60);
  };
  const [start, end] = [minuteAt(1), minuteAt(3)];
  if (Number.isNaN(start + end) || start === end) context.addIssue({ code: 'custom', message: QUIET_FIX });
  return { start, end };
});

function passes(check: () => boolean): boolean {
  try {
    return check();
  } catch {
    return false;
  }
}

const timezone = z
  .string({ error: ZONE_FIX })
  .trim()
  .refine((timeZone) => passes(() => new Date().toLocaleString('en', { timeZone }) !== ''), ZONE_FIX);

// Croner reads a line with a colon as one date, which is no schedule.
const cronLine = z
  .string({ error: CRON_FIX })
  .refine((line) => !line.includes(':') && passes(() => new Cron(line).nextRun() !== null), CRON_FIX);

const askedFindings = z.union([z.boolean(), z.array(ruleName)], { error: FINDINGS_FIX });

/** The desktop, as `[alerts]` describes it, or a webhook. */
export type Channel = Pick<WebhookSettings, 'findings' | 'findings_digest'>;

export function isWebhookUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^\s*https?:\/\//i.test(text) && url.username === '' && url.password === '';
}

// A pasted secret is refused here, since a missing variable is later reported by its name.
const variable = z
  .string({ error: VARIABLE_FIX })
  .regex(/^(?!whsec_|[\da-f]{32}$)[A-Za-z_]\w*$/, VARIABLE_FIX);

const webhook = table(
  {
    name: z
      .string({ error: 'write a name in quotes, of 1 to 60 characters' })
      .trim()
      .min(1)
      .max(60)
      .optional(),
    url: z.string({ error: URL_FIX }).refine(isWebhookUrl, URL_FIX).optional(),
    url_env: variable.optional(),
    format: z.enum(webhookFormat.options, { error: 'write "json", "slack" or "pagerduty"' }).default('json'),
    secret_env: variable.optional(),
    findings: askedFindings.default(false),
    findings_digest: cronLine.optional(),
  },
  'write each webhook as its own [[alerts.webhooks]] table',
).superRefine(({ url, url_env, format, secret_env }, context) => {
  const refuse = (key: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  if (url !== undefined && url_env !== undefined) refuse('url_env', 'give url or url_env, not both');
  if (url === undefined && url_env === undefined && format !== 'pagerduty')
    refuse('url', 'give the address as url, or name the variable that holds it as url_env');
  if (format === 'pagerduty' && secret_env === undefined)
    refuse('secret_env', 'name the variable that holds the PagerDuty integration key');
  if (format === 'slack' && secret_env !== undefined)
    refuse(
      'secret_env',
      "remove it: Slack's secret is the address itself, which url_env keeps out of this file",
    );
});
export type WebhookSettings = z.output<typeof webhook>;

/** What tells one webhook from another, across edits and restarts. */
export function identityOf({ name, format, url, url_env, secret_env }: WebhookSettings): string {
  return name ?? JSON.stringify([format, url, url_env, format === 'pagerduty' ? secret_env : null]);
}

const webhooks = z
  .array(webhook, { error: 'write each webhook as [[alerts.webhooks]], with two pairs of brackets' })
  .max(MAX_WEBHOOKS, { error: `list at most ${MAX_WEBHOOKS} webhooks`, abort: true })
  .superRefine((all, context) => {
    const identities = all.map(identityOf);
    identities.forEach((identity, index) => {
      if (identities.indexOf(identity) === index) return;
      const message = 'an earlier webhook is the same: remove one, or give each its own name';
      context.addIssue({ code: 'custom', path: [index], message });
    });
  });

const keptFor = longDuration.refine((ms) => ms !== 0, 'write a length of time above zero, such as "30d"');

/**
 * The `[alerts]`, `[snapshots]` and `[retention]` tables of the workspace file. Lengths of time come out in
 * milliseconds. It reads no environment variable: `checkWebhookEnvironment` does.
 */
export const dispatchSettings = z.object({
  alerts: table({
    quiet_hours: quietHours.optional(),
    timezone: timezone.optional(),
    digest: duration.refine((ms) => !(ms > HOUR_MS), 'write at most "1h"').default(0),
    findings: askedFindings.default(true),
    findings_digest: cronLine.optional(),
    webhooks: webhooks.default([]),
  }).prefault({}),
  snapshots: table({
    schedule: cronLine.optional(),
    folder: pathText('write a folder in quotes, such as "snapshots"').optional(),
  }).prefault({}),
  retention: table({ jobs: keptFor.prefault('30d'), binaries: keptFor.prefault('365d') }).prefault({}),
});
export type DispatchSettings = z.output<typeof dispatchSettings>;

/** The zone of quiet hours and of the cron lines. */
export function timezoneOf(settings: DispatchSettings): string {
  return settings.alerts.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
