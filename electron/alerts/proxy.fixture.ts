import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { onTestFinished, vi } from 'vitest';

type Manner = 'tunnels' | 'never answers' | 'stalls after CONNECT' | 407 | 403;

/** A proxy on loopback, which reaches only loopback. It becomes the one proxy of this process and its children. */
export async function useProxy(
  manner: Manner,
  addressOf = (host: string) => `http://${host}`,
  variable = 'HTTPS_PROXY',
) {
  const asked: { target: string; authorization: string | undefined }[] = [];
  const sockets = new Set<Socket>();
  const server = createServer((_, response) => response.writeHead(Number(manner) || 502).end());
  server.on('connect', ({ url = '', headers }, socket: Socket) => {
    asked.push({ target: url, authorization: headers['proxy-authorization'] });
    sockets.add(
      socket
        .on('error', () => {})
        .on('end', () => socket.destroy())
        .on('close', () => sockets.delete(socket)),
    );
    if (typeof manner === 'number') return void socket.end(`HTTP/1.1 ${manner} No\r\n\r\n`);
    if (manner !== 'never answers') socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    if (manner === 'tunnels')
      socket.pipe(connect(Number(url.split(':')[1]), '127.0.0.1').on('error', () => {})).pipe(socket);
    else if (manner === 'never answers') server.emit('stalled', socket.resume());
    else socket.once('data', () => server.emit('stalled', socket));
  });
  const stalled = once(server, 'stalled') as Promise<[Socket]>;
  stalled.catch(() => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  for (const name of ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'])
    vi.stubEnv(name, undefined).stubEnv(name.toLowerCase(), undefined);
  vi.stubEnv(variable, addressOf(`127.0.0.1:${(server.address() as AddressInfo).port}`));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    for (const socket of sockets) socket.destroy();
    server.close().closeAllConnections();
  });
  return { asked, stalled };
}
