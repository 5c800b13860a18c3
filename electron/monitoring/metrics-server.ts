import { once } from 'node:events';
import { type IncomingMessage, createServer } from 'node:http';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { ConsoleError, messageOf } from '../../shared/errors.ts';

export interface Address {
  host: string;
  port: number;
}

interface Parts {
  registry: Registry;
  log: Logger;
  /** Why control.db cannot be written. */
  writeError(): string | null;
}

interface Reply {
  status: number;
  body: string;
  type?: string;
}

/** Read-only: nothing that arrives here can change the engine. */
export async function serveMetrics(
  { registry, log, writeError }: Parts,
  { host, port }: Address,
): Promise<Disposable> {
  const answer = async ({ method, url = '' }: IncomingMessage): Promise<Reply> => {
    const [path] = url.split('?');
    if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'Only GET is served.\n' };
    if (path === '/metrics')
      return { status: 200, body: await registry.metrics(), type: registry.contentType };
    if (path !== '/healthz') return { status: 404, body: 'There are /metrics and /healthz.\n' };
    // The engine's own health. A stale lens is no reason to restart it.
    return writeError() === null
      ? { status: 200, body: 'ok\n' }
      : { status: 503, body: 'control.db cannot be written\n' };
  };
  const server = createServer((request, response) => {
    void answer(request)
      .catch((error: unknown): Reply => ({ status: 500, body: `${messageOf(error)}\n` }))
      .then(({ status, body, type = 'text/plain; charset=utf-8' }) =>
        response.writeHead(status, { 'content-type': type, allow: 'GET, HEAD' }).end(body),
      );
  });
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    // Not wrong usage: a port that is taken, or an address that is not up yet, may be there at the next start.
    throw new ConsoleError(
      'failed',
      `Cannot serve metrics on ${host}:${port}: ${messageOf(error)}. Give another with --metrics.`,
    );
  });
  log.info({ address: server.address() }, 'serving metrics');
  return { [Symbol.dispose]: () => server.close().closeAllConnections() };
}
