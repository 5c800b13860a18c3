import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const SIGNING_SECRET = `whsec_${Buffer.from('a key of 32 bytes for tests only').toString('base64')}`;
export const ROUTING_KEY = 'R0UT1NGKEYF0RTESTS0NLY0123456789';

export interface Post {
  at: number;
  path: string;
  headers: Record<string, string>;
  body: string;
  json: ReturnType<typeof JSON.parse>;
}

/** A self-signed certificate for one IP address. Whoever is to trust it is given `file`. */
export function createCertificate(folder: string, address = '127.0.0.1') {
  const [file, keyFile] = [join(folder, `${address}.pem`), join(folder, `${address}.key`)];
  const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=${address}`;
  const output = ['-addext', `subjectAltName=IP:${address}`, '-out', file, '-keyout', keyFile];
  execFileSync('openssl', [...request.split(' '), ...output], { stdio: 'pipe' });
  return { file, cert: readFileSync(file), key: readFileSync(keyFile) };
}

/** A webhook endpoint on loopback. Set `answer` to a status, or to a function that answers or does not. */
export async function startReceiver(
  answer: number | ((response: ServerResponse, post: Post) => void) = 200,
  certificate?: ReturnType<typeof createCertificate>,
) {
  const listener: RequestListener = async (request, response) => {
    const body = await text(request);
    const headers = request.headers as Record<string, string>;
    const post = { at: Date.now(), path: request.url!, headers, body, json: JSON.parse(body) };
    receiver.posts.push(post);
    if (typeof receiver.answer === 'number') response.writeHead(receiver.answer).end();
    else receiver.answer(response, post);
    server.emit('post');
  };
  const server = certificate === undefined ? createServer(listener) : createTlsServer(certificate, listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver = {
    url: `${certificate === undefined ? 'http' : 'https'}://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/T0KEN-in-the-path`,
    answer,
    posts: [] as Post[],
    /** Resolves once that many posts have come. */
    async received(count: number) {
      while (receiver.posts.length < count) await once(server, 'post');
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return receiver;
}
