import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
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

/** A webhook endpoint on loopback. Set `answer` to a status, or to a function that answers or does not. */
export async function startReceiver(answer: number | ((response: ServerResponse, post: Post) => void) = 200) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const headers = request.headers as Record<string, string>;
    const post = { at: Date.now(), path: request.url!, headers, body, json: JSON.parse(body) };
    receiver.posts.push(post);
    if (typeof receiver.answer === 'number') response.writeHead(receiver.answer).end();
    else receiver.answer(response, post);
    server.emit('post');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/T0KEN-in-the-path`,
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
