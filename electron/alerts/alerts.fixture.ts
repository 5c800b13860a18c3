import Sqlite from 'better-sqlite3';
import { pino } from 'pino';
import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import type { z } from 'zod';
import { systemClock } from '../../shared/clock.ts';
import type { Connection, EngineEvent, Params, Result } from '../../shared/contract.ts';
import { alertRequests, type Notification } from '../../shared/contract/alerts.ts';
import type { Cell, Hold, Ledger, Member } from '../../shared/contract/ledger.ts';
import { sampleLedger } from '../../shared/ledger.fixture.ts';
import { MINUTE_MS, toIso } from '../../shared/time.ts';
import { CONTROL_MIGRATIONS } from '../control/control.ts';
import { dispatchSettings } from '../workspace/on-call-settings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { AlertHost } from './alert-host.ts';
import { startAlerts } from './alerts.ts';
import { startReceiver } from './receiver.fixture.ts';
import type { Chores } from './scheduled-jobs.ts';

export const BOOT = Date.UTC(2026, 0, 15, 12);
export const advance = (ms: number) => vi.advanceTimersByTimeAsync(ms);
export const elapsed = () => Date.now() - BOOT;

/** Fakes the clock and leaves sockets real. */
export function useFakeClock() {
  beforeEach(() => void vi.useFakeTimers({ now: BOOT, toFake: ['Date', 'setTimeout', 'clearTimeout'] }));
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });
}

export async function listen(...args: Parameters<typeof startReceiver>) {
  const receiver = await startReceiver(...args);
  onTestFinished(receiver.close);
  return receiver;
}

type Settings = z.input<typeof dispatchSettings>;
type AlertMethod = keyof typeof alertRequests;
const REPOS = ['engine', 'tools'];

export type Rig = ReturnType<typeof createRig>;

/** The real alerts on a real control database, under a ledger that the test writes. `start` starts them. */
export function createRig(settings: Settings = {}, chores: Partial<Chores> = {}) {
  const statements: string[] = [];
  const open = (image?: Buffer) =>
    new Sqlite(image ?? ':memory:', { verbose: (sql) => statements.push(String(sql)) });
  const listeners = new Set<(event: EngineEvent) => void>();
  let ledger = sampleLedger(REPOS);
  let workspace: Workspace;
  let feature: ReturnType<typeof startAlerts> | null = null;

  const core: AlertHost = {
    clock: systemClock,
    control: open(),
    log: pino({}, { write: (line: string) => rig.log.push(line) }),
    longLived: true,
    workspace: () => workspace,
    ledger: () => ledger,
    emit(event) {
      if (event.name === 'alerts.notify') rig.notified.push({ ...event.payload, at: Date.now() });
      for (const listener of [...listeners]) listener(event);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    windows: () => 1,
    connect: (operator) =>
      ({
        async request(method: string, params: object) {
          rig.asked.push({ at: elapsed(), operator, method, params });
          if (method === 'jera.resume') rig.hold(null);
          if (method === 'jera.stayPaused') rig.pause(null);
          return method === 'repopulate.start' ? rig.repopulateAnswer : {};
        },
        close() {},
      }) as unknown as Connection,
  };
  for (const migration of CONTROL_MIGRATIONS) core.control.exec(migration);

  function change(next: Partial<Ledger>) {
    ledger = { ...ledger, ...next, takenAt: toIso(Date.now()) };
    core.emit({
      name: 'ledger.changed',
      payload: { ...ledger, memberNames: ledger.members.map((m) => m.name) },
    });
  }

  const rig = {
    core,
    statements,
    log: [] as string[],
    notified: [] as (Notification & { at: number })[],
    asked: [] as { at: number; operator: string; method: string; params: object }[],
    repopulateAnswer: { accepted: true, jobId: 7, heldBy: null } as Result<'repopulate.start'>,
    change,
    configure(next: Settings, targetLagMs = 5 * MINUTE_MS) {
      const members = REPOS.map((name) => ({ name }));
      const base = {
        file: '/team/nornir-workspace.toml',
        name: 'nordisk',
        members,
        pollMs: MINUTE_MS,
        targetLagMs,
      };
      workspace = { ...base, ...dispatchSettings.parse(next) } as Workspace;
      core.emit({ name: 'workspace.changed', payload: {} });
    },
    start({ longLived = true } = {}) {
      core.longLived = longLived;
      feature = startAlerts({ ...core }, { takeSnapshot: async () => {}, pruners: [], ...chores });
      return rig;
    },
    async stop() {
      await feature?.stop();
      feature = null;
    },
    /** Stops, and keeps the database as it stood before: nothing that stopping writes is seen. */
    async crash() {
      const image = core.control.serialize();
      await rig.stop();
      core.control = open(image);
    },
    async request<M extends AlertMethod>(
      method: M,
      params: Params<M>,
      signal = new AbortController().signal,
    ): Promise<Result<M>> {
      const caller = { operator: 'oncall', signal };
      const result = await feature!.handlers[method](
        alertRequests[method].params.parse(params) as never,
        caller,
      );
      return alertRequests[method].result.parse(result) as Result<M>;
    },
    findings: () => feature!.findings,
    alerts: () => rig.request('alerts.list', {}),
    /** Lets real sockets work, with the clock standing still, until no attempt is in flight but those that hang. */
    async settled(hanging = 0) {
      const inFlight = core.control
        .prepare(`SELECT count(*) FROM dispatches WHERE state = 'claimed'`)
        .pluck();
      for (await advance(0); inFlight.get() !== hanging; await advance(0)) {
        await new Promise<void>((resolve) => {
          const stop = core.subscribe(() => resolve(stop()));
        });
      }
    },
    /** Lets each endpoint have its next turns, a second apart. */
    async turns(count = 1, hanging = 0) {
      await rig.settled(hanging);
      for (let turn = 0; turn < count; turn++) {
        await advance(1000);
        await rig.settled(hanging);
      }
    },
    setCells(repo: string, name: string | null, fields: Partial<Cell>) {
      const isMeant = (cell: Cell) => cell.repo === repo && (name === null || cell.name === name);
      change({ cells: ledger.cells.map((cell) => (isMeant(cell) ? { ...cell, ...fields } : cell)) });
    },
    goStale: (repo: string, name: string | null = null, since = Date.now()) =>
      rig.setCells(repo, name, { state: 'stale', staleSince: toIso(since), reason: 'commits moved' }),
    failFold: (repo: string, name: string, reason = 'out of memory') =>
      rig.setCells(repo, name, { state: 'failed', staleSince: toIso(Date.now()), reason }),
    fold: (repo: string, name: string | null = null) =>
      rig.setCells(repo, name, {
        state: 'current',
        staleSince: null,
        reason: null,
        foldedAt: toIso(Date.now()),
      }),
    setError(repo: string, error: string | null) {
      const failure = (member: Member) =>
        error === null
          ? { error, remedy: null, errorSince: null }
          : { error, remedy: 'Check the address.', errorSince: member.errorSince ?? toIso(Date.now()) };
      change({ members: ledger.members.map((m) => (m.name === repo ? { ...m, ...failure(m) } : m)) });
    },
    hold: (hold: Hold | null, queued = 0) =>
      change({ chain: { ...ledger.chain, hold, queued, state: hold?.state ?? 'idle' } }),
    pause: (until: number | null, reason = 'disk swap', queued = 0) =>
      rig.hold(
        { state: 'paused', since: toIso(Date.now()), by: 'oncall', reason, until: toIso(until) },
        queued,
      ),
  };
  rig.configure(settings);
  statements.length = 0;
  onTestFinished(rig.stop);
  return rig;
}
