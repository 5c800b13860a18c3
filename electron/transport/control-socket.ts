import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { type Socket, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Connection, Method, Params } from '../../shared/contract.ts';
import { parseParams } from '../../shared/contract/parse-params.ts';
import { workspaceRequests } from '../../shared/contract/workspace.ts';
import { ConsoleError, messageOf, toOutcome } from '../../shared/errors.ts';
import { pinFile } from '../control/pin-file.ts';
import { forOlderClient, isBefore03 } from './older-peers.ts';
import type { Switchboard } from './switchboard.ts';
import { HEARTBEAT_MS, MAX_REQUEST_LENGTH, clientMessage, decode, encode } from './wire.ts';

const MAX_PATH_BYTES = 100;
const MAX_CLIENTS = 256;
const MAX_REQUESTS_IN_FLIGHT = 64;
/** A client that falls this far behind is dropped, and catches up by connecting again. */
export const MAX_UNSENT_BYTES = 16 * 2 ** 20;

/** A path in a folder that only this user can enter: the socket's own mode is set too late, and some systems ignore it. */
function privatePath(dataDir: string): { path: string; remove(): unknown } {
  if (process.platform === 'win32')
    return { path: `\\\\.\\pipe\\nornir-console-${randomUUID()}`, remove: () => undefined };
  let folder = join(dataDir, 'engine.run');
  if (Buffer.byteLength(join(folder, 'socket')) > MAX_PATH_BYTES)
    folder = mkdtempSync(join(tmpdir(), 'nornir-'));
  const path = join(folder, 'socket');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  rmSync(path, { force: true });
  return { path, remove: () => rmdir(folder).catch(() => undefined) };
}

export interface ControlSocket {
  readonly path: string;
  /** Listens anew, perhaps at another path, if the socket's file has been removed. Its clients stay. */
  mend(): Promise<void>;
  /** With `linger`, the clients that are there are served to their end. */
  close(linger: boolean): Promise<void>;
}

export async function listenOnSocket(
  dataDir: string,
  switchboard: Switchboard,
  log: Logger,
): Promise<ControlSocket> {
  const clients = new Map<Socket, Promise<unknown>>();
  const accept = (socket: Socket): void => {
    const served = serveClient(socket, switchboard)
      .catch((error: unknown) => log.warn({ reason: messageOf(error) }, 'client dropped'))
      .finally(() => clients.delete(socket));
    clients.set(socket, served);
  };
  let listener = await listen(dataDir, accept);
  return {
    get path() {
      return listener.path;
    },
    async mend() {
      if (!listener.isLost()) return;
      // First, because closing removes whatever is at its path.
      await listener.close();
      listener = await listen(dataDir, accept);
      log.warn({ path: listener.path }, 'the control socket was removed, and is made anew');
    },
    async close(linger) {
      const closed = listener.close();
      if (!linger) for (const socket of clients.keys()) socket.destroy();
      await Promise.all([closed, ...clients.values()]);
    },
  };
}

async function listen(
  dataDir: string,
  accept: (socket: Socket) => void,
): Promise<{ path: string; isLost(): boolean; close(): unknown }> {
  const { path, remove } = privatePath(dataDir);
  const server = createServer(accept);
  server.maxConnections = MAX_CLIENTS;
  await once(server.listen(path), 'listening');
  const isFile = process.platform !== 'win32';
  if (isFile) chmodSync(path, 0o600);
  return {
    path,
    isLost: isFile ? pinFile(path) : () => false,
    close() {
      server.close();
      return remove();
    },
  };
}

async function serveClient(socket: Socket, switchboard: Switchboard): Promise<void> {
  let connection: Connection | undefined;
  let inFlight = 0;
  const send = (message: Parameters<typeof encode>[0]): void => {
    if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy(new Error('It stopped reading.'));
    if (socket.writable) socket.write(encode(message));
  };

  const greet = (method: string, params: unknown): Connection => {
    if (method !== 'engine.hello')
      throw new ConsoleError('usage', 'Begin with engine.hello: { protocol, version, operator }.');
    const hello = parseParams(method, workspaceRequests[method].params, params) as Params<typeof method>;
    const line = switchboard.connect(hello.operator, { window: hello.watch === 'window' });
    const greeted = isBefore03(hello.version) ? forOlderClient(line) : line;
    if (hello.watch !== 'nothing') greeted.subscribe(({ name, payload }) => send({ event: name, payload }));
    return greeted;
  };
  const answer = (method: string, params: unknown): Promise<unknown> => {
    if (inFlight > MAX_REQUESTS_IN_FLIGHT) {
      throw new ConsoleError(
        'refused',
        `A connection can have ${MAX_REQUESTS_IN_FLIGHT} requests in flight.`,
      );
    }
    connection ??= greet(method, params);
    return connection.request(method as Method, params as never);
  };

  const heartbeat = setInterval(() => connection && send({ event: 'heartbeat', payload: {} }), HEARTBEAT_MS);
  try {
    for await (const { id, method, params } of decode(socket, clientMessage, MAX_REQUEST_LENGTH)) {
      inFlight += 1;
      void toOutcome(() => answer(method, params)).then((outcome) => {
        inFlight -= 1;
        send({ id, ...outcome });
      });
    }
  } catch (error) {
    send({ event: 'dropped', payload: { reason: messageOf(error) } });
    throw error;
  } finally {
    clearInterval(heartbeat);
    connection?.close();
    socket.destroy();
  }
}
