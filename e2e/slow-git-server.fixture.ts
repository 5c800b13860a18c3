import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface SlowGitServer extends Disposable {
  url: string;
  /** From now on it lists its heads at once, and sends no objects until `release`. */
  hold(): void;
  release(): void;
}

/** Serves one repository on loopback, by version 0 of git's smart HTTP, in which only a fetch is a POST. */
export async function serveSlowly(dir: string): Promise<SlowGitServer> {
  let gate = Promise.withResolvers<undefined>();
  gate.resolve(undefined);
  const server = createServer(async (request, response) => {
    const isListing = request.method === 'GET';
    if (!isListing) await gate.promise;
    const git = spawn('git', [
      'upload-pack',
      '--stateless-rpc',
      ...(isListing ? ['--advertise-refs'] : []),
      dir,
    ]);
    response.setHeader(
      'content-type',
      `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`,
    );
    if (isListing) response.write('001e# service=git-upload-pack\n0000');
    else request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/repo.git`,
    hold: () => void (gate = Promise.withResolvers()),
    release: () => gate.resolve(undefined),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
