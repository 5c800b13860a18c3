import { once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { Clock } from '../../shared/clock.ts';
import { formatDuration, HOUR_MS, SECOND_MS } from '../../shared/time.ts';
import type { AttemptResult } from '../dispatch/durable-queue.ts';
import type { Target } from './endpoints.ts';
import { describeFault, describeStatus, openClient } from './http-client.ts';
import { clip } from './message.ts';
import type { WebhookRequest } from './webhook-formats.ts';

export const POST_TIMEOUT_MS = 15 * SECOND_MS;
const LONGEST_RETRY_AFTER_MS = HOUR_MS;
const REPLY_READ_LIMIT = 8192;
const REPLY_SHOWN_LIMIT = 200;
const SHORTEST_TOKEN = 8;

/** `status` is set if the endpoint answered. */
export type PostResult = Omit<AttemptResult, 'final'> & { status?: number };

/** One attempt. It follows no redirect, and its outcome holds nothing of the target. */
export async function postWebhook(
  target: Target,
  { headers, body }: WebhookRequest,
  clock: Clock,
  signal: AbortSignal,
): Promise<PostResult> {
  const { url } = target;
  const ending = new AbortController();
  const ended = AbortSignal.any([signal, ending.signal]);
  const cancelTimeout = clock.after(POST_TIMEOUT_MS, () => ending.abort());
  let client: Dispatcher | undefined;
  try {
    client = await openClient(url, ended);
    ended.throwIfAborted();
    const response = await Promise.race([
      client.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json', 'user-agent': 'nornir-console' },
        body,
        signal: ended,
      }),
      // undici acts on a request's signal only once it is connected.
      once(ended, 'abort').then(() => Promise.reject(ended.reason as Error)),
    ]);
    return await judge(response, target, clock);
  } catch (error) {
    const outcome = ended.aborted
      ? `No answer within ${formatDuration(POST_TIMEOUT_MS)}`
      : describeFault(error, url);
    return { ok: false, outcome };
  } finally {
    cancelTimeout();
    ending.abort();
    void client?.destroy().catch(() => undefined);
  }
}

async function judge(
  { statusCode: status, headers, body }: Dispatcher.ResponseData,
  target: Target,
  clock: Clock,
): Promise<PostResult> {
  // A body that is left unread ends in an error when its socket is closed.
  body.on('error', () => undefined);
  const outcome = describeStatus(status);
  if (status >= 200 && status < 300) return { ok: true, outcome, status };
  if (status >= 300 && status < 400)
    return {
      ok: false,
      status,
      outcome: `${outcome}: redirects are not followed, so give the final address`,
    };

  const notBefore = retryAfter([headers['retry-after']].flat()[0], clock.now());
  const reply = excerpt(await readStart(body), target);
  return { ok: false, status, notBefore, outcome: reply === '' ? outcome : `${outcome}: ${reply}` };
}

/** The header holds either seconds or an HTTP date. */
function retryAfter(header: string | undefined, nowMs: number): number | undefined {
  if (header === undefined) return undefined;
  const atMs = /^\d+(\.\d+)?$/.test(header) ? nowMs + Number(header) * SECOND_MS : Date.parse(header);
  return atMs > nowMs ? Math.ceil(Math.min(atMs, nowMs + LONGEST_RETRY_AFTER_MS)) : undefined;
}

async function readStart(body: Readable): Promise<string> {
  let text = '';
  try {
    for await (const chunk of body.setEncoding('utf8')) {
      text += String(chunk);
      if (text.length >= REPLY_READ_LIMIT) break;
    }
  } catch {
    // The status stands although its explanation broke off, perhaps in the middle of a secret.
    return '';
  }
  return text;
}

/** Slack and PagerDuty explain a refusal in the reply. Other servers echo the path or the key in theirs. */
function excerpt(reply: string, { url, secret }: Target): string {
  const tokens = `${url.pathname}${url.search}`
    .split(/[/?&=]/)
    .filter((part) => part.length >= SHORTEST_TOKEN);
  const hidden = [secret ?? '', url.href, url.pathname + url.search, url.pathname, url.hostname, ...tokens]
    .filter((text) => text.length > 1)
    .reduce((text, part) => text.replaceAll(part, '[hidden]'), reply);
  return clip(hidden, REPLY_SHOWN_LIMIT)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}
