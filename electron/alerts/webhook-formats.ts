import { hostname } from 'node:os';
import { Webhook } from 'standardwebhooks';
import type { WebhookFormat } from '../../shared/contract/alerts.ts';
import { formatDuration, SECOND_MS } from '../../shared/time.ts';
import { clip, headlineOf, type Message } from './message.ts';

export interface WebhookRequest {
  headers: Record<string, string>;
  body: string;
}

type Format = (message: Message, secret: string | null, nowMs: number) => WebhookRequest;

/** Standard Webhooks: the body's timestamp is the event's, and the header's is the attempt's. */
const json: Format = ({ id, event, at, workspace, dedupKey, alert }, secret, nowMs) => {
  const body = JSON.stringify({ type: event, timestamp: at, data: { workspace, dedupKey, ...alert } });
  const headers: Record<string, string> = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(nowMs / SECOND_MS)),
  };
  if (secret !== null) headers['webhook-signature'] = new Webhook(secret).sign(id, new Date(nowMs), body);
  return { headers, body };
};

const SLACK_HEADER_LIMIT = 150;
const SLACK_SECTION_LIMIT = 3000;

/** Escaped, so that `<!channel>` in a git error calls nobody, and cut between entities. */
function forSlack(text: string, limit: number): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return clip(escaped, limit).replace(/&[a-z]*…$/, '…');
}

const slack: Format = (message) => {
  const { alert, at, workspace } = message;
  const plain = (text: string, limit = SLACK_SECTION_LIMIT): object => ({
    type: 'plain_text',
    text: forSlack(text, limit),
    emoji: false,
  });
  const paragraphs =
    message.event === 'alert.resolved'
      ? [`It lasted ${formatDuration(Date.parse(at) - Date.parse(alert.since))}.`]
      : [`Why: ${alert.why}`, `What to do: ${alert.remedy}`];
  const context = `${workspace} on ${hostname()} · alert #${alert.id} · ${alert.severity} · since ${alert.since}`;
  const body = {
    text: forSlack(`${headlineOf(message)} (${workspace})`, SLACK_SECTION_LIMIT),
    mrkdwn: false,
    blocks: [
      { type: 'header', text: plain(headlineOf(message), SLACK_HEADER_LIMIT) },
      ...paragraphs.map((paragraph) => ({ type: 'section', text: plain(paragraph) })),
      { type: 'context', elements: [plain(context)] },
    ],
  };
  return { headers: {}, body: JSON.stringify(body) };
};

const PAGERDUTY_SUMMARY_LIMIT = 1024;
const PAGERDUTY_SEVERITIES = { failure: 'error', warning: 'warning', info: 'info' };
const PAGERDUTY_ACTIONS = {
  'alert.fired': 'trigger',
  'alert.test': 'trigger',
  'alert.acknowledged': 'acknowledge',
  'alert.resolved': 'resolve',
};

const pagerduty: Format = ({ event, workspace, dedupKey, alert }, secret) => {
  const action = PAGERDUTY_ACTIONS[event];
  const trigger = {
    client: 'Nornir Console',
    payload: {
      summary: clip(`${alert.title} (${workspace})`, PAGERDUTY_SUMMARY_LIMIT),
      source: hostname(),
      severity: PAGERDUTY_SEVERITIES[alert.severity],
      timestamp: alert.firedAt,
      component: alert.repo ?? undefined,
      group: workspace,
      class: alert.rule,
      custom_details: { why: alert.why, what_to_do: alert.remedy, since: alert.since, alert_id: alert.id },
    },
  };
  const body = { routing_key: secret, event_action: action, dedup_key: dedupKey };
  return { headers: {}, body: JSON.stringify(action === 'trigger' ? { ...body, ...trigger } : body) };
};

export const WEBHOOK_FORMATS: Record<WebhookFormat, Format> = { json, slack, pagerduty };
