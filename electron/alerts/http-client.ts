import { STATUS_CODES } from 'node:http';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';
import { ConsoleError, messageOf } from '../../shared/errors.ts';

const UNTRUSTED = 'Its certificate is not from an authority that this machine trusts';
const NETWORK_FAULTS: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused',
  ECONNRESET: 'The connection was cut',
  UND_ERR_SOCKET: 'The connection was cut',
  UND_ERR_PRX_CONN: 'The proxy cut the connection',
  UND_ERR_PRX_TLS: "The proxy's certificate is for another host",
  ENOTFOUND: 'The host name was not found',
  EAI_AGAIN: 'The host name could not be looked up',
  ERR_SSL_WRONG_VERSION_NUMBER: 'No TLS connection could be agreed: the port may be one for http://',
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

/** As curl and git read it: lower case first, and "host:port" means http. Empty if there is none. */
function proxyFor({ protocol }: URL): string {
  const name = protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = (process.env[name.toLowerCase()] || process.env[name] || '').trim();
  if (value === '') return '';
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^(https?|socks5?):$/.test(URL.parse(address)?.protocol ?? '')) return address;
  throw new ConsoleError(
    'usage',
    `${name} is not the address of a proxy, such as http://proxy.example.org:3128`,
  );
}

/** A client for one request to `url`. `signal` closes its sockets, however far they have come. */
export async function openClient(url: URL, signal: AbortSignal): Promise<Dispatcher> {
  // Loaded here, because most commands post nothing.
  const { EnvHttpProxyAgent } = await import('undici');
  const proxy = proxyFor(url);
  const usesTls = url.protocol === 'https:' || proxy.startsWith('https:');
  const sockets = { signal, ...(usesTls && { secureContext: trustedAuthorities() }) };
  return new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    connect: sockets,
    proxyTls: sockets,
    allowH2: false,
    // The caller's one time limit covers every step.
    connectTimeout: 0,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}

export function describeStatus(status: number): string {
  const text = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  return status === 407
    ? `${text}: write a user name and password in the proxy's address, as http://USER:PASSWORD@HOST:PORT`
    : text;
}

/** Never with the error's message, which names the host. */
export function describeFault(error: unknown, url: URL): string {
  if (error instanceof ConsoleError) return error.message;
  // undici gives a proxy's status only in its message.
  const status = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(messageOf(error))?.[1];
  if (status !== undefined) return `The proxy answered ${describeStatus(Number(status))}`;
  const { code = 'no code' } = (error ?? {}) as NodeJS.ErrnoException;
  const fault = `${NETWORK_FAULTS[code] ?? 'The connection failed'} (${code})`;
  return proxyFor(url) === '' ? fault : `${fault}. A proxy is set, and may be at fault`;
}
