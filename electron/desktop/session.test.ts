import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import type { Connection, EngineEvent } from '../../shared/contract.ts';
import type { Link } from '../transport/link.ts';
import { keepSession, type SessionEvent } from './session.ts';
import type { Target } from './target.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const local: Target = { kind: 'local', workspaceFile: '/team/nornir-workspace.toml' };
const remote: Target = { kind: 'remote', host: 'oden' };
const settle = () => vi.advanceTimersByTimeAsync(0);

/** A session whose every attempt to open a link waits for the test's answer. */
function start(first: Target) {
  const attempts: (PromiseWithResolvers<Link> & { target: Target; attachOnly: boolean })[] = [];
  const remembered: Target[] = [];
  const events: SessionEvent[] = [];
  const session = keepSession(first, {
    clock: systemClock,
    openLink(target, { attachOnly }) {
      attempts.push({ ...Promise.withResolvers<Link>(), target, attachOnly });
      return attempts.at(-1)!.promise;
    },
    onConnected: (target) => void remembered.push(target),
  });
  session.subscribe((event) => void events.push(event));

  async function accept(engine: Link['engine'], index = -1) {
    await settle();
    const closed = Promise.withResolvers<string>();
    const request = vi.fn(async () => ({}));
    const subscribe = vi.fn<Connection['subscribe']>();
    const close = vi.fn(async () => closed.resolve('Closed'));
    const connection = { request, subscribe, closed: closed.promise } as unknown as Connection;
    attempts.at(index)!.resolve({ connection, engine, clockOffsetMs: 5000, warning: null, close });
    await settle();
    const emit = (event: EngineEvent) => subscribe.mock.calls[0]![0](event);
    return { request, close, emit, cut: () => (closed.resolve('The link was cut'), settle()) };
  }

  async function refuse() {
    await settle();
    attempts.at(-1)!.reject(new Error('No route'));
    await settle();
  }

  return { session, attempts, remembered, events, accept, refuse };
}

test('a target that cannot be opened fails, is not remembered, and waits for the operator', async () => {
  const { session, attempts, remembered, accept, refuse } = start(remote);
  await refuse();
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect(session.current()).toMatchObject({ state: 'failed', error: 'No route' });
  expect([attempts.length, remembered]).toEqual([1, []]);

  session.reconnect();
  await accept('remote');
  expect(session.current()).toMatchObject({
    state: 'connected',
    error: null,
    host: 'oden',
    clockOffsetMs: 5000,
  });
  expect(remembered).toEqual([remote]);
});

test('a lost link is tried again after 1 s, doubling to 30 s, and from 1 s after the next loss', async () => {
  const { session, accept, refuse } = start(remote);
  const waitMs = () => Date.parse(session.current().reconnectAt!) - Date.now();
  await (await accept('remote')).cut();
  const { disconnectedAt } = session.current();
  const waits = [];
  for (let tries = 0; tries < 7; tries++) {
    waits.push(waitMs());
    await vi.advanceTimersByTimeAsync(waitMs());
    await refuse();
  }
  expect(waits).toEqual([1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
  expect(session.current()).toMatchObject({ state: 'disconnected', disconnectedAt, serial: 1 });

  await vi.advanceTimersByTimeAsync(waitMs());
  const link = await accept('remote');
  expect(session.current()).toMatchObject({ state: 'connected', disconnectedAt: null, serial: 2 });
  await link.cut();
  expect(waitMs()).toBe(1000);
});

test('a press while disconnected is refused, and is not sent once the link is back', async () => {
  const { session, accept } = start(remote);
  const first = await accept('remote');
  await first.cut();
  await expect(session.request('repopulate.start', {})).rejects.toMatchObject({ code: 'refused' });
  await vi.advanceTimersByTimeAsync(1000);
  const second = await accept('remote');
  expect([first.request.mock.calls, second.request.mock.calls]).toEqual([[], []]);
});

test("only the operator's own Reconnect may take over the data folder of an engine that went away", async () => {
  const { session, attempts, accept, refuse } = start(local);
  await (await accept('attached')).cut();
  await vi.advanceTimersByTimeAsync(1000);
  await refuse();
  session.reconnect();
  await settle();
  expect(attempts.map(({ attachOnly }) => attachOnly)).toEqual([false, true, false]);
});

test('the next target opens only after the last engine has stopped, whose last events stay out', async () => {
  const { session, attempts, events, accept } = start(local);
  const link = await accept('own');
  const stopped = Promise.withResolvers<undefined>();
  link.close.mockReturnValue(stopped.promise);
  session.open({ kind: 'demo' });
  link.emit({ name: 'jobs.changed', payload: {} });
  await settle();
  expect(attempts).toHaveLength(1);
  stopped.resolve(undefined);
  await accept('own');
  expect(session.current()).toMatchObject({ state: 'connected', demo: true, serial: 2 });
  expect(events.filter(({ name }) => name !== 'desktop.session')).toEqual([]);
});

test('an ssh that hangs does not keep another target from opening, and is closed if it answers', async () => {
  const { session, accept } = start(remote);
  await settle();
  session.open(local);
  await accept('own');
  const late = await accept('remote', 0);
  expect(late.close).toHaveBeenCalledOnce();
  expect(session.current()).toMatchObject({ state: 'connected', engine: 'own', host: null });
});

test('closing while an engine starts waits for it, and stops it', async () => {
  const { session, accept } = start(local);
  await settle();
  const closed = vi.fn();
  void session.close().then(closed);
  await settle();
  expect(closed).not.toHaveBeenCalled();
  expect((await accept('own')).close).toHaveBeenCalledOnce();
  expect(closed).toHaveBeenCalled();
});
