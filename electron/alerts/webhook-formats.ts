import { hostname } from 'node:os';
import { Webhook } from 'standardwebhooks';
import { isOnFindings, type WebhookFormat } from '../../shared/contract/alerts.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { clip, type Message } from './message.ts';
import { MOST_SLACK_MESSAGES, slackBody } from './slack-body.ts';

export interface WebhookRequest {
  headers: Record<string, string>;
  body: string;
}

export interface Format {
  /** How many messages one post can tell of. */
  mostMessages: number;
  /** A post on findings has an id, by which the receiver drops a repeat. */
  namesRepeats: boolean;
  /** If that is not always the endpoint's own. */
  addressOf?(message: Message, endpoint: URL): URL;
  request(messages: [Message, ...Message[]], secret: string | null, nowMs: number): WebhookRequest;
  /** Whether trying again cannot help, after a failure with this status. */
  isFinal(status: number): boolean;
}

/** Standard Webhooks: the body's timestamp is the event's, and the header's is the attempt's. */
const json: Format['request'] = ([{ id, event, at, workspace, dedupKey, alert, details }], secret, nowMs) => {
  const body = JSON.stringify({
    type: event,
    timestamp: at,
    data: { workspace, dedupKey, ...alert, ...details },
  });
  const headers: Record<string, string> = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(nowMs / SECOND_MS)),
  };
  if (secret !== null) headers['webhook-signature'] = new Webhook(secret).sign(id, new Date(nowMs), body);
  return { headers, body };
};

const PAGERDUTY_SUMMARY_LIMIT = 1024;
const PAGERDUTY_SEVERITIES = { failure: 'error', warning: 'warning', info: 'info' };
const PAGERDUTY_ACTIONS = {
  'alert.fired': 'trigger',
  'alert.test': 'trigger',
  'alert.acknowledged': 'acknowledge',
  'alert.resolved': 'resolve',
};

/** Nothing would resolve an incident on findings, so they are change events, which open none and page nobody. */
function pagerdutyAddress({ alert }: Message, endpoint: URL): URL {
  const url = new URL(endpoint);
  if (isOnFindings(alert)) url.pathname = url.pathname.replace(/\/v2\/enqueue\/?$/, '/v2/change/enqueue');
  return url;
}

const pagerduty: Format['request'] = ([{ event, workspace, dedupKey, alert, details }], secret) => {
  const payload = {
    summary: clip(`${alert.title} (${workspace})`, PAGERDUTY_SUMMARY_LIMIT),
    source: hostname(),
    timestamp: alert.firedAt,
    custom_details: {
      why: alert.why,
      what_to_do: alert.remedy,
      since: alert.since,
      alert_id: alert.id,
      ...details,
    },
  };
  if (event === 'findings.introduced' || event === 'findings.digest')
    return { headers: {}, body: JSON.stringify({ routing_key: secret, payload }) };

  const action = PAGERDUTY_ACTIONS[event];
  const trigger = {
    client: 'Nornir Console',
    payload: {
      ...payload,
      severity: PAGERDUTY_SEVERITIES[alert.severity],
      component: alert.repo ?? undefined,
      group: workspace,
      class: alert.rule,
    },
  };
  const body = { routing_key: secret, event_action: action, dedup_key: dedupKey };
  return { headers: {}, body: JSON.stringify(action === 'trigger' ? { ...body, ...trigger } : body) };
};

/** Slack and PagerDuty mean a refusal for good. A 407 is the proxy's, and 408 and 429 ask for another try. */
const isRefusal = (status: number): boolean => status < 500 && ![407, 408, 429].includes(status);

export const WEBHOOK_FORMATS: Record<WebhookFormat, Format> = {
  // Standard Webhooks has every failure retried, but for 410.
  json: { mostMessages: 1, namesRepeats: true, request: json, isFinal: (status) => status === 410 },
  slack: {
    mostMessages: MOST_SLACK_MESSAGES,
    namesRepeats: false,
    request: (messages) => ({ headers: {}, body: JSON.stringify(slackBody(messages)) }),
    isFinal: isRefusal,
  },
  pagerduty: {
    mostMessages: 1,
    namesRepeats: false,
    addressOf: pagerdutyAddress,
    request: pagerduty,
    isFinal: isRefusal,
  },
};
