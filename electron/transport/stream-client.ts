import type { Readable, Writable } from 'node:stream';
import {
  type Connection,
  type EngineEvent,
  type EventName,
  type Params,
  events,
  requests,
} from '../../shared/contract.ts';
import { PROTOCOL } from '../../shared/contract/protocol.ts';
import { ConsoleError, type Outcome, fromOutcome, messageOf } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { ofOtherVersion } from './older-peers.ts';
import { localOperator } from './operator.ts';
import {
  HEARTBEAT_MS,
  MAX_REPLY_LENGTH,
  MAX_REQUEST_LENGTH,
  decode,
  encode,
  engineMessage,
  tooLong,
} from './wire.ts';

export { localOperator };

const SILENT_BEATS = 4;

export type Watch = NonNullable<Params<'engine.hello'>['watch']>;

export interface Transport {
  input: Readable;
  output: Writable;
  /** Its first answer waits for a login, which has a time limit of its own. */
  logsIn?: boolean;
  /** Ends it, and resolves to why it ended if it knows. */
  end(): Promise<string | undefined>;
}

export interface Greeted {
  connection: Connection;
  workspace: string;
  /** Add it to this machine's clock to get the engine's. */
  clockOffsetMs: number;
  /** Set when the two ends differ in version. */
  warning: string | null;
}

/** The client's side of the control socket, over any pair of streams. */
export async function connectOver(transport: Transport, watch: Watch): Promise<Greeted> {
  const { connection, expectHeartbeats } = openConnection(transport);
  if (!transport.logsIn) expectHeartbeats();
  try {
    const hello = { protocol: PROTOCOL, version: VERSION, operator: localOperator(), watch };
    const { version, host, workspace } = await connection.request('engine.hello', hello);
    expectHeartbeats();
    // Timed on a second round trip, as the first includes logging in.
    const sentAtMs = Date.now();
    const { now } = await connection.request('engine.hello', hello);
    return {
      connection: version === VERSION ? connection : ofOtherVersion(connection, version),
      workspace,
      clockOffsetMs: Math.round(Date.parse(now) - (sentAtMs + Date.now()) / 2),
      warning:
        version === VERSION
          ? null
          : `The engine on ${host} is Nornir Console ${version}, and this one is ${VERSION}. What only the newer one has will not work.`,
    };
  } catch (error) {
    connection.close();
    throw error;
  }
}

function openConnection(transport: Transport): { connection: Connection; expectHeartbeats(): void } {
  const pending = new Map<number, (outcome: Outcome<unknown>) => void>();
  const listeners = new Set<(event: EngineEvent) => void>();
  const closed = Promise.withResolvers<string>();
  let closing = false;
  let lastId = 0;
  let silentBeats = 0;
  let watchdog: NodeJS.Timeout | undefined;

  const close = (reason?: string): void => {
    if (closing) return;
    closing = true;
    clearInterval(watchdog);
    void transport.end().then((transportReason) => {
      const message = reason ?? transportReason ?? 'The engine closed the connection.';
      for (const settle of pending.values()) settle({ ok: false, failure: { code: 'failed', message } });
      closed.resolve(message);
    });
  };
  const receive = async (): Promise<void> => {
    for await (const message of decode(transport.input, engineMessage, MAX_REPLY_LENGTH)) {
      if ('id' in message) {
        pending.get(message.id)?.(message);
        pending.delete(message.id);
      } else if (Object.hasOwn(events, message.event)) {
        const name = message.event as EventName;
        const event = { name, payload: events[name].parse(message.payload) } as EngineEvent;
        for (const listener of listeners) listener(event);
      }
    }
  };
  receive().then(
    () => close(),
    (error: unknown) => close(messageOf(error)),
  );
  transport.input.on('data', () => (silentBeats = 0));
  transport.output.on('error', () => close());

  return {
    expectHeartbeats() {
      // Counted in beats, so that a laptop's sleep is not taken for silence at once.
      watchdog ??= setInterval(() => {
        if (++silentBeats >= SILENT_BEATS) close('The engine has stopped answering.');
      }, HEARTBEAT_MS).unref();
    },
    connection: {
      async request(method, params) {
        if (closing) throw new ConsoleError('failed', await closed.promise);
        const id = ++lastId;
        const message = encode({ id, method, params });
        // The engine would drop the whole connection for it.
        if (message.length > MAX_REQUEST_LENGTH) throw tooLong(MAX_REQUEST_LENGTH);
        const outcome = new Promise<Outcome<unknown>>((resolve) => pending.set(id, resolve));
        transport.output.write(message);
        const value = fromOutcome(await outcome);
        return requests[method].result.parse(value) as never;
      },
      subscribe(listener) {
        listeners.add(listener);
        return () => listeners.delete(listener);
      },
      closed: closed.promise,
      close: () => close('The connection was closed.'),
    },
  };
}
