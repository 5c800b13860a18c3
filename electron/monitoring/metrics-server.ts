import { once } from 'node:events';
import { type IncomingMessage, createServer } from 'node:http';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import type { Chain } from '../chain/chain.ts';
import type { Core } from '../engine/core.ts';
import { createMetrics } from './metrics.ts';

export interface Address {
  host: string;
  port: number;
}

interface Reply {
  status: number;
  body: string;
  type?: string;
}

/** Read-only: nothing that arrives here can change the engine. */
export async function serveMetrics(core: Core, chain: Chain, { host, port }: Address): Promise<Disposable> {
  const registry = createMetrics(core, chain);
  const answer = async ({ method, url = '' }: IncomingMessage): Promise<Reply> => {
    const [path] = url.split('?');
    if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'Only GET is served.\n' };
    if (path === '/metrics')
      return { status: 200, body: await registry.metrics(), type: registry.contentType };
    if (path !== '/healthz') return { status: 404, body: 'There are /metrics and /healthz.\n' };
    // The engine's own health. A stale lens is no reason to restart it.
    return chain.writer.error === null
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
    throw new ConsoleError(
      'usage',
      `Cannot serve metrics on ${host}:${port}: ${messageOf(error)}. Give another with --metrics.`,
    );
  });
  core.log.info({ address: server.address() }, 'serving metrics');
  return { [Symbol.dispose]: () => server.close().closeAllConnections() };
}
