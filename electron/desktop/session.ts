import type { Clock } from '../../shared/clock.ts';
import type { Connection, EngineEvent } from '../../shared/contract.ts';
import type { Session } from '../../shared/desktop-contract.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { SECOND_MS, toIso } from '../../shared/time.ts';
import type { Link } from '../transport/link.ts';
import type { Target } from './target.ts';

const FIRST_RETRY_MS = SECOND_MS;
const LONGEST_RETRY_MS = 30 * SECOND_MS;

export type SessionEvent = EngineEvent | { name: 'desktop.session'; payload: Session };

export interface SessionOptions {
  clock: Clock;
  /** With `attachOnly` it must not start an engine of its own. */
  openLink(target: Target, options: { attachOnly: boolean }): Promise<Link>;
  onConnected(target: Target): void;
}

export interface SessionKeeper {
  current(): Session;
  /** Refused unless connected. Nothing is kept to be sent later. */
  request: Connection['request'];
  subscribe(listener: (event: SessionEvent) => void): void;
  /** Leaves the present target for this one, unless it is connected to it. A failure shows in the session. */
  open(target: Target): void;
  /** Tries a failed or disconnected session again now. */
  reconnect(): void;
  /** Resolves once every link is closed, and so an engine of our own has stopped. */
  close(): Promise<void>;
}

function opening(target: Target, serial: number): Session {
  return {
    state: 'opening',
    engine: target.kind === 'remote' ? 'remote' : 'own',
    demo: target.kind === 'demo',
    workspaceFile: target.kind === 'demo' ? null : (target.workspaceFile ?? null),
    host: target.kind === 'remote' ? target.host : null,
    error: null,
    warning: null,
    disconnectedAt: null,
    reconnectAt: null,
    clockOffsetMs: 0,
    serial,
  };
}

/** Keeps the window's one link to an engine, starting with `first`, and opens it again when it is lost. */
export function keepSession(first: Target, { clock, openLink, onConnected }: SessionOptions): SessionKeeper {
  const listeners: ((event: SessionEvent) => void)[] = [];
  let target = first;
  let session = opening(first, 0);
  let link: Link | null = null;
  /** Rises with each attempt, so that one that was overtaken closes its link and reports nothing. */
  let attempt = 0;
  let retryMs = FIRST_RETRY_MS;
  let cancelRetry = (): void => {};
  /** Local links open and close in turn: an engine lets go of its data folder before the next asks for it. */
  let turn = Promise.resolve();

  function emit(event: SessionEvent): void {
    for (const listener of listeners) listener(event);
  }

  function update(change: Partial<Session>): void {
    session = { ...session, ...change };
    emit({ name: 'desktop.session', payload: session });
  }

  function leave(): void {
    attempt += 1;
    cancelRetry();
    const left = link;
    link = null;
    if (left !== null) turn = turn.then(() => left.close()).catch(console.error);
  }

  function retryLater(change: Partial<Session>): void {
    // An engine that another process hosted may be restarting: we must not take its data folder unasked.
    cancelRetry = clock.after(retryMs, () => connect(session.engine === 'attached'));
    update({ ...change, state: 'disconnected', reconnectAt: toIso(clock.now() + retryMs) });
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }

  function adopt(opened: Link): void {
    link = opened;
    retryMs = FIRST_RETRY_MS;
    opened.connection.subscribe((event) => {
      if (link === opened) emit(event);
    });
    void opened.connection.closed.then((reason) => {
      if (link !== opened) return;
      leave();
      retryLater({ error: reason, disconnectedAt: toIso(clock.now()) });
    });
    const { engine, clockOffsetMs, warning } = opened;
    update({ ...opening(target, session.serial + 1), state: 'connected', engine, clockOffsetMs, warning });
    onConnected(target);
  }

  function connect(attachOnly: boolean): void {
    leave();
    const mine = attempt;
    if (session.state === 'disconnected') update({ reconnectAt: null });
    else update(opening(target, session.serial));
    const tried = turn.then(async () => {
      if (mine !== attempt) return;
      try {
        const opened = await openLink(target, { attachOnly });
        if (mine === attempt) adopt(opened);
        else await opened.close();
      } catch (error) {
        if (mine !== attempt) return;
        if (session.state === 'disconnected') retryLater({ error: messageOf(error) });
        else update({ state: 'failed', error: messageOf(error) });
      }
    });
    // An ssh that hangs holds no data folder here, so nothing waits for it.
    if (target.kind !== 'remote') turn = tried;
  }

  connect(false);
  return {
    current: () => session,
    async request(method, params) {
      if (link === null)
        throw new ConsoleError('refused', 'Not connected to the engine, so nothing was sent.');
      return link.connection.request(method, params);
    },
    subscribe: (listener) => void listeners.push(listener),
    open(next) {
      if (link !== null && JSON.stringify(next) === JSON.stringify(target)) return;
      target = next;
      session = opening(next, session.serial);
      connect(false);
    },
    reconnect() {
      if (session.state === 'failed' || session.reconnectAt !== null) connect(false);
    },
    close() {
      leave();
      return turn;
    },
  };
}
