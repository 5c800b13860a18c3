import { isOnFindings } from '../../shared/contract/alerts.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { type AttemptResult, DurableQueue, type Row } from '../dispatch/durable-queue.ts';
import type { AlertHost } from './alert-host.ts';
import { endpointsOf, readTarget, type Target } from './endpoints.ts';
import { type Message, type OutboxOptions, refuseRepeat, silenceOn, type Outbox } from './message.ts';
import { POST_TIMEOUT_MS, postWebhook } from './post-webhook.ts';
import { type Format, WEBHOOK_FORMATS } from './webhook-formats.ts';

export const WEBHOOK_CLAIM_LIMIT_MS = POST_TIMEOUT_MS + 5 * SECOND_MS;
// About twelve hours, which outlasts a night. A test has an operator waiting for its verdict.
const MAX_TRIES = 82;
const MAX_TEST_TRIES = 4;
/** Slack's limit, and the strictest of the three formats'. */
const GAP_MS = SECOND_MS;

export const GONE =
  'It answered 410 Gone, so nothing is sent to it. Correct its address, or send a test to try it again';

/** The address at which each endpoint last answered 410. Addresses are never stored, so a restart forgets it. */
export type GoneEndpoints = Map<string, string>;

/** Its lanes are the endpoints' ids. */
export function createWebhookOutbox(host: AlertHost, options: OutboxOptions, gone: GoneEndpoints): Outbox {
  function routeOf(lane: string): { format: Format; target: Target } | { problem: string } {
    const endpoint = endpointsOf(host.workspace()).find((candidate) => candidate.id === lane);
    if (endpoint === undefined) return { problem: 'This endpoint is no longer in the workspace file' };
    const target = readTarget(endpoint.settings);
    return 'problem' in target ? target : { format: WEBHOOK_FORMATS[endpoint.settings.format], target };
  }

  function refusalOf(row: Row<Message>): string | null {
    const { id, lane, payload, tries, attempts } = row;
    const firing = outbox.ofTopic(payload.alert.id).find((other) => other.lane === lane);
    if (firing?.id !== id && firing?.state !== 'done') return 'Not sent, because its firing did not arrive';
    const route = routeOf(lane);
    if ('problem' in route) return route.problem;
    const isSentAgain = tries === 0 && attempts.length > 0;
    const isAskedFor = payload.alert.rule === 'test' || isSentAgain;
    if (gone.get(lane) === route.target.url.href && !isAskedFor) return GONE;
    return route.format.namesRepeats ? null : refuseRepeat(row);
  }

  async function post(
    [first, ...others]: [Row<Message>, ...Row<Message>[]],
    signal: AbortSignal,
  ): Promise<AttemptResult> {
    const route = routeOf(first.lane);
    if ('problem' in route) return { ok: false, final: true, outcome: route.problem };
    const { format, target } = route;
    const request = format.request(
      [first.payload, ...others.map((row) => row.payload)],
      target.secret,
      host.clock.now(),
    );
    const url = format.addressOf?.(first.payload, target.url) ?? target.url;
    const { status, ...result } = await postWebhook({ ...target, url }, request, host.clock, signal);
    if (status === undefined) return result;
    if (status === 410) gone.set(first.lane, target.url.href);
    else gone.delete(first.lane);
    return { ...result, final: format.isFinal(status) };
  }

  const outbox: Outbox = new DurableQueue(host, {
    name: 'webhooks',
    claimLimitMs: WEBHOOK_CLAIM_LIMIT_MS,
    gapMs: GAP_MS,
    maxTries: ({ alert }) => (alert.rule === 'test' ? MAX_TEST_TRIES : MAX_TRIES),
    batchLimit(lane) {
      const route = routeOf(lane);
      return 'problem' in route ? 1 : route.format.mostMessages;
    },
    delayOf: (row, atMs) => silenceOn(row, atMs, options),
    givesWay: ({ alert }) => isOnFindings(alert),
    refusalOf,
    perform: post,
    onChange: options.onChange,
  });
  return outbox;
}
