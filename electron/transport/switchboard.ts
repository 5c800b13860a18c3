import { setMaxListeners } from 'node:events';
import { type Connection, type EngineEvent, type Method, requests } from '../../shared/contract.ts';
import type { Handlers, Caller } from '../../shared/contract/define.ts';
import { parseParams } from '../../shared/contract/parse-params.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';

type Listener = (event: EngineEvent) => void;

/** Whatever transport a request came by, this is where it is checked. */
export function parseRequest(method: string, params: unknown): { method: Method; params: unknown } {
  if (!Object.hasOwn(requests, method)) {
    throw new ConsoleError('usage', `This engine, Nornir Console ${VERSION}, has no request "${method}".`);
  }
  return { method: method as Method, params: parseParams(method, requests[method as Method].params, params) };
}

/** Carries requests from each connection to the handlers, and events back. */
export class Switchboard {
  /** Set once, when every part of the engine stands. */
  handlers!: Handlers<typeof requests, Caller>;
  readonly #listeners = new Set<Listener>();
  readonly #open = new Map<AbortController, { window: boolean }>();
  readonly #onError: (error: unknown) => void;
  #closed = false;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  get windows(): number {
    return [...this.#open.values()].filter(({ window }) => window).length;
  }

  emit(event: EngineEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        this.#onError(error);
      }
    }
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  connect(operator: string, { window = false } = {}): Connection {
    const closing = new AbortController();
    const { signal } = closing;
    setMaxListeners(0, signal);
    this.#open.set(closing, { window });
    const closed = new Promise<string>((resolve) =>
      signal.addEventListener('abort', () => {
        this.#open.delete(closing);
        resolve((signal.reason as Error).message);
      }),
    );
    if (this.#closed) this.close();
    return {
      request: async (name, input) => {
        signal.throwIfAborted();
        const { method, params } = parseRequest(name, input);
        return (await this.handlers[method](params as never, { operator, signal })) as never;
      },
      subscribe: (listener) => {
        const unsubscribe = this.subscribe(listener);
        void closed.then(unsubscribe);
        return unsubscribe;
      },
      closed,
      close: () => closing.abort(new ConsoleError('failed', 'The connection was closed.')),
    };
  }

  close(): void {
    this.#closed = true;
    for (const closing of this.#open.keys())
      closing.abort(new ConsoleError('failed', 'The engine was stopped.'));
  }
}
