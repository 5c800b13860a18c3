import { SECOND_MS } from '../../shared/time.ts';
import { DurableQueue } from '../dispatch/durable-queue.ts';
import type { AlertHost } from './alert-host.ts';
import { endpointsOf, readTarget } from './endpoints.ts';
import { type OutboxOptions, silenceOn, type Outbox } from './message.ts';
import { POST_TIMEOUT_MS, postWebhook } from './post-webhook.ts';
import { WEBHOOK_FORMATS } from './webhook-formats.ts';

export const WEBHOOK_CLAIM_LIMIT_MS = POST_TIMEOUT_MS + 5 * SECOND_MS;
// About twelve hours, which outlasts a night. A test has an operator waiting for its verdict.
const MAX_TRIES = 82;
const MAX_TEST_TRIES = 4;

/** Its lanes are the endpoints' ids. */
export function createWebhookOutbox(host: AlertHost, options: OutboxOptions): Outbox {
  const outbox: Outbox = new DurableQueue(host, {
    name: 'webhooks',
    claimLimitMs: WEBHOOK_CLAIM_LIMIT_MS,
    maxTries: ({ alert }) => (alert.rule === 'test' ? MAX_TEST_TRIES : MAX_TRIES),
    delayOf: (row, atMs) => silenceOn(row, atMs, options),
    perform([{ id, lane, payload }], signal) {
      const refuse = (outcome: string): { ok: false; final: true; outcome: string } => ({
        ok: false,
        final: true,
        outcome,
      });
      const firing = outbox.ofTopic(payload.alert.id).find((row) => row.lane === lane);
      if (firing?.id !== id && firing?.state !== 'done')
        return refuse('Not sent, because its firing did not arrive');
      const endpoint = endpointsOf(host.workspace()).find((candidate) => candidate.id === lane);
      if (endpoint === undefined) return refuse('This endpoint is no longer in the workspace file');
      const target = readTarget(endpoint.settings);
      if ('problem' in target) return refuse(target.problem);
      const request = WEBHOOK_FORMATS[endpoint.settings.format](payload, target.secret, host.clock.now());
      return postWebhook(target, request, host.clock, signal);
    },
    onChange: options.onChange,
  });
  return outbox;
}
