import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Git's own `http-backend` on loopback, for the repositories in `root`. It lets in only `login`, which may be changed. */
export async function serveOverHttp(root: string, login: { user: string; password: string }) {
  const server = createServer(async (request, response) => {
    const { authorization, ...headers } = request.headers;
    if (authorization !== `Basic ${Buffer.from(`${login.user}:${login.password}`).toString('base64')}`)
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const [path, query] = request.url!.split('?');
    const cgi = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: path,
        QUERY_STRING: query,
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: headers['content-type'],
        HTTP_CONTENT_ENCODING: headers['content-encoding'],
        HTTP_GIT_PROTOCOL: headers['git-protocol'] as string | undefined,
      },
    });
    // It ends without reading a request that has no body, and one that is cut off must end it.
    request.on('close', () => cgi.stdin.end()).pipe(cgi.stdin.on('error', () => undefined));
    const output = await buffer(cgi.stdout);
    const end = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, end).toString().split('\r\n');
    const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(parseInt(Status), fields).end(output.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
