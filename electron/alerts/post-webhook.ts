import { type IncomingMessage, request as requestHttp, STATUS_CODES } from 'node:http';
import { request as requestHttps } from 'node:https';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';
import type { Clock } from '../../shared/clock.ts';
import { formatDuration, HOUR_MS, SECOND_MS } from '../../shared/time.ts';
import type { AttemptResult } from '../dispatch/durable-queue.ts';
import type { Target } from './endpoints.ts';
import { clip } from './message.ts';
import type { WebhookRequest } from './webhook-formats.ts';

export const POST_TIMEOUT_MS = 15 * SECOND_MS;
const LONGEST_RETRY_AFTER_MS = HOUR_MS;
const REPLY_READ_LIMIT = 8192;
const REPLY_SHOWN_LIMIT = 200;
const SHORTEST_TOKEN = 8;

const UNTRUSTED = 'Its certificate is not from an authority that this machine trusts';
const NETWORK_FAULTS: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused',
  ECONNRESET: 'The connection was cut',
  ENOTFOUND: 'The host name was not found',
  EAI_AGAIN: 'The host name could not be looked up',
  EPROTO: 'No TLS connection could be agreed: the port may be one for http://',
  DEPTH_ZERO_SELF_SIGNED_CERT: UNTRUSTED,
  SELF_SIGNED_CERT_IN_CHAIN: UNTRUSTED,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNTRUSTED,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNTRUSTED,
  CERT_HAS_EXPIRED: 'Its certificate has expired',
  CERT_NOT_YET_VALID: "Its certificate is not valid yet, by this machine's clock",
  ERR_TLS_CERT_ALTNAME_INVALID: 'Its certificate is for another host',
};

let authorities: SecureContext | undefined;

/** The system's as well as Node's, since the packaged app's fuses make it ignore NODE_EXTRA_CA_CERTS. */
function trustedAuthorities(): SecureContext {
  return (authorities ??= createSecureContext({
    ca: [...getCACertificates('default'), ...getCACertificates('system')],
  }));
}

/** One attempt. It follows no redirect, and its outcome holds nothing of the target. */
export async function postWebhook(
  target: Target,
  { headers, body }: WebhookRequest,
  clock: Clock,
  signal: AbortSignal,
): Promise<AttemptResult> {
  const timeout = new AbortController();
  const cancelTimeout = clock.after(POST_TIMEOUT_MS, () => timeout.abort());
  const isSecure = target.url.protocol === 'https:';
  const request = (isSecure ? requestHttps : requestHttp)(target.url, {
    ...(isSecure && { secureContext: trustedAuthorities() }),
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json', 'user-agent': 'nornir-console' },
    signal: AbortSignal.any([signal, timeout.signal]),
  });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject).on('close', reject).end(body);
    });
    return await judge(response, target, clock);
  } catch (error) {
    if (timeout.signal.aborted)
      return { ok: false, outcome: `No answer within ${formatDuration(POST_TIMEOUT_MS)}` };
    // Only the code: the message names the host.
    const { code = 'no code' } = (error ?? {}) as NodeJS.ErrnoException;
    return { ok: false, outcome: `${NETWORK_FAULTS[code] ?? 'The connection failed'} (${code})` };
  } finally {
    cancelTimeout();
    request.destroy();
  }
}

async function judge(response: IncomingMessage, target: Target, clock: Clock): Promise<AttemptResult> {
  const { statusCode: status = 0 } = response;
  const outcome = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status >= 200 && status < 300) return { ok: true, outcome };
  if (status >= 300 && status < 400)
    return {
      ok: false,
      final: true,
      outcome: `${outcome}: redirects are not followed, so give the final address`,
    };

  const final = !(status === 408 || status === 429 || status >= 500);
  const notBefore = final ? undefined : retryAfter(response.headers['retry-after'], clock.now());
  const reply = excerpt(await readStart(response), target);
  return { ok: false, final, notBefore, outcome: reply === '' ? outcome : `${outcome}: ${reply}` };
}

/** The header holds either seconds or an HTTP date. */
function retryAfter(header: string | undefined, nowMs: number): number | undefined {
  if (header === undefined) return undefined;
  const atMs = /^\d+(\.\d+)?$/.test(header) ? nowMs + Number(header) * SECOND_MS : Date.parse(header);
  return atMs > nowMs ? Math.ceil(Math.min(atMs, nowMs + LONGEST_RETRY_AFTER_MS)) : undefined;
}

async function readStart(response: IncomingMessage): Promise<string> {
  let text = '';
  try {
    for await (const chunk of response.setEncoding('utf8')) {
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
