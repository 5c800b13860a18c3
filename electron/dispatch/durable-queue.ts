import type { Logger } from 'pino';
import type { Clock } from '../../shared/clock.ts';
import type { Attempt, DispatchState } from '../../shared/contract/dispatch.ts';
import { messageOf } from '../../shared/errors.ts';
import { MINUTE_MS, SECOND_MS, toIso } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';
import { DispatchLoop } from './dispatch-loop.ts';

const INTERVAL_MS = 500;
const CEILING_MS = 5 * MINUTE_MS;
const FIRST_RETRY_MS = SECOND_MS;
const LONGEST_RETRY_MS = 10 * MINUTE_MS;
const ATTEMPTS_KEPT = 20;
const STOPPED = 'The engine stopped during this attempt';
const EXPIRED = 'No outcome in time: the engine died, or the attempt hung';

/** The column of a row's topic, under the name that it was released with. */
const TOPIC = 'alert_id';

interface Parts {
  clock: Clock;
  control: Database;
  log: Logger;
}

export interface Row<Payload> {
  id: number;
  lane: string;
  /** What it is about. Within a lane, the rows of one topic go out in order. */
  topic: number | null;
  payload: Payload;
  state: DispatchState;
  dueAt: number;
  claimedAt: number | null;
  tries: number;
  attempts: Attempt[];
}

/** Nobody knows what came of its last attempt, and no operator has asked for another since. */
export function wasCutOff({ tries, attempts }: Row<unknown>): boolean {
  return tries > 0 && [STOPPED, EXPIRED].includes(attempts.at(-1)?.outcome ?? '');
}

export interface AttemptResult {
  ok: boolean;
  outcome: string;
  /** Trying again cannot help. */
  final?: boolean;
  /** The other side asked to be left alone until then: it holds for the whole lane. */
  notBefore?: number;
}

export interface Wait<Cause> {
  until: number;
  /** Null if it only waits for its due time. */
  by: Cause | null;
}

export interface QueueOptions<Payload, Cause> {
  name: string;
  /** An attempt that has recorded no outcome by then is given up, and its row is taken again. */
  claimLimitMs: number;
  maxTries(payload: Payload): number;
  /** How many due rows of a lane one attempt takes. By default, one. */
  batchLimit?(lane: string): number;
  /** The least time from the end of one attempt in a lane to the start of the next. */
  gapMs?: number;
  /** Such a row lets the other due rows of its lane go first. All of a topic's rows do, or none. */
  givesWay?(payload: Payload): boolean;
  /** Why a due row can never be performed. It dies of that, and costs its lane no turn. */
  refusalOf?(row: Row<Payload>): string | null;
  /** What would delay a row at that time. Asked afresh at each tick, so it follows the settings. */
  delayOf?(row: Row<Payload>, atMs: number): Wait<Cause> | null;
  /** A throw counts as a failed attempt. */
  perform(
    rows: [Row<Payload>, ...Row<Payload>[]],
    signal: AbortSignal,
  ): AttemptResult | Promise<AttemptResult>;
  onChange(): void;
  /** A row is done or dead. What this writes commits together with that. */
  onEnded?(): void;
}

export interface RunOptions<Payload> {
  soleWriter?: boolean;
  /** Leaves all other rows for a later engine. */
  only?(row: Row<Payload>): boolean;
}

interface Flight<Payload> {
  rows: Row<Payload>[];
  abort: AbortController;
  landed: Promise<void>;
}

/**
 * Rows of control.db that are each performed at least once, at their due time. Lanes run side by side, one
 * attempt at a time in each.
 */
export class DurableQueue<Payload, Cause = never> {
  readonly #parts: Parts;
  readonly #options: QueueOptions<Payload, Cause>;
  readonly #flights = new Map<string, Flight<Payload>>();
  /** When each lane's last attempt ended, and when its next may start. */
  readonly #rests = new Map<string, { fromMs: number; untilMs: number }>();
  #loop: DispatchLoop | null = null;

  constructor(parts: Parts, options: QueueOptions<Payload, Cause>) {
    this.#parts = parts;
    this.#options = options;
  }

  start({ soleWriter = true, only = () => true }: RunOptions<Payload> = {}): void {
    // The tick's one read also tells when the next row is due, so asking for that costs no statement.
    let nextDueAt: number | null = null;
    this.#loop ??= new DispatchLoop({
      clock: this.#parts.clock,
      intervalMs: INTERVAL_MS,
      maxIdleIntervalMs: CEILING_MS,
      soleWriter,
      tick: () => {
        const found = this.#tick(this.open().filter(only));
        nextDueAt = found.nextDueAt;
        if (found.work) this.#changed();
        return found.work;
      },
      nextDueAt: () => nextDueAt,
      onError: (error) => this.#report(error),
    });
    this.#loop.start();
  }

  /** Ends the attempts in flight, and leaves their rows due at once for the next engine. */
  async stop(): Promise<void> {
    await this.#loop?.stop();
    const flights = [...this.#flights.values()];
    this.#flights.clear();
    for (const { rows, abort } of flights) {
      abort.abort();
      this.#settle(rows, { ok: false, outcome: STOPPED }, 0);
    }
    await Promise.all(flights.map((flight) => flight.landed));
  }

  /** Call it when something that `delayOf` reads has changed. */
  wake(): void {
    this.#loop?.wake();
  }

  /** Safe inside a transaction: the loop looks only after the caller has returned. */
  add(lane: string, payload: Payload, dueAt: number, topic: number | null = null): number {
    const { lastInsertRowid } = this.#parts.control
      .prepare(`INSERT INTO dispatches (queue, lane, ${TOPIC}, payload, due_at) VALUES (?, ?, ?, ?, ?)`)
      .run(this.#options.name, lane, topic, JSON.stringify(payload), dueAt);
    if (dueAt <= this.#parts.clock.now()) this.wake();
    else this.#loop?.wakeAt(dueAt);
    this.#options.onChange();
    return Number(lastInsertRowid);
  }

  cancel(id: number): void {
    this.#parts.control
      .prepare(`UPDATE dispatches SET state = 'cancelled', ended_at = ? WHERE id = ? AND state = 'pending'`)
      .run(this.#parts.clock.now(), id);
    this.#changed();
  }

  remove(id: number): void {
    this.#parts.control.prepare('DELETE FROM dispatches WHERE id = ?').run(id);
    this.#options.onChange();
  }

  /** Gives a dead row, or a cancelled one, a fresh set of tries under the same id. */
  revive(id: number, from: 'dead' | 'cancelled' = 'dead'): void {
    this.#parts.control
      .prepare(
        `UPDATE dispatches SET state = 'pending', ended_at = NULL, tries = 0, due_at = ?
         WHERE id = ? AND state = ?`,
      )
      .run(this.#parts.clock.now(), id, from);
    this.#changed();
  }

  /** Pending and claimed rows, oldest first. */
  open(): Row<Payload>[] {
    return this.select('ended_at IS NULL ORDER BY id');
  }

  get(id: number): Row<Payload> | undefined {
    return this.select('id = ?', id)[0];
  }

  ofTopic(topic: number): Row<Payload>[] {
    return this.select(`${TOPIC} = ? ORDER BY id`, topic);
  }

  select(condition: string, ...values: (string | number)[]): Row<Payload>[] {
    return this.#parts.control
      .prepare<unknown[], Omit<Row<string>, 'attempts'> & { attempts: string }>(
        `SELECT id, lane, ${TOPIC} AS topic, payload, state, due_at AS dueAt, claimed_at AS claimedAt, tries,
           attempts FROM dispatches WHERE queue = ? AND ${condition}`,
      )
      .all(this.#options.name, ...values)
      .map((row) => ({
        ...row,
        payload: JSON.parse(row.payload) as Payload,
        attempts: JSON.parse(row.attempts) as Attempt[],
      }));
  }

  /** When an open row is next looked at: a pending one to be sent, a claimed one to be taken again. */
  waitOf(row: Row<Payload>, nowMs: number): Wait<Cause> {
    const { claimLimitMs } = this.#options;
    // Its last attempt lies in the future: the clock was set back, and the wait would last that much longer.
    if (row.claimedAt !== null && row.claimedAt > nowMs + claimLimitMs) return { until: nowMs, by: null };
    if (row.state === 'claimed') return { until: (row.claimedAt ?? 0) + claimLimitMs + 1, by: null };
    const rest = this.#rests.get(row.lane);
    // A rest that has not begun is from before the clock was set back.
    const dueAt = rest !== undefined && rest.fromMs <= nowMs ? Math.max(row.dueAt, rest.untilMs) : row.dueAt;
    return this.#options.delayOf?.(row, Math.max(dueAt, nowMs)) ?? { until: dueAt, by: null };
  }

  #tick(open: Row<Payload>[]): { work: boolean; nextDueAt: number | null } {
    const nowMs = this.#parts.clock.now();
    const ready = new Map<string, [Row<Payload>, ...Row<Payload>[]]>();
    const ahead = new Set<string>();
    let nextDueAt = Infinity;
    let settled = false;
    const rankOf = ({ payload }: Row<Payload>): number => Number(this.#options.givesWay?.(payload) ?? false);
    for (const row of open.toSorted((a, b) => rankOf(a) - rankOf(b))) {
      const sequence = `${row.lane} ${row.topic}`;
      if (row.topic !== null && ahead.has(sequence)) continue;
      ahead.add(sequence);
      const { until } = this.waitOf(row, nowMs);
      if (until > nowMs) {
        nextDueAt = Math.min(nextDueAt, until);
      } else if (row.state === 'claimed') {
        this.#expire(row);
        settled = true;
      } else if (!this.#flights.has(row.lane)) {
        const batch = ready.get(row.lane);
        if (batch !== undefined && batch.length >= (this.#options.batchLimit?.(row.lane) ?? 1)) continue;
        const outcome = this.#options.refusalOf?.(row) ?? null;
        if (outcome !== null) {
          this.#settle([{ ...row, claimedAt: nowMs }], { ok: false, final: true, outcome });
          settled = true;
        } else if (batch === undefined) ready.set(row.lane, [row]);
        else batch.push(row);
      }
    }
    for (const rows of ready.values()) this.#claim(rows, nowMs);
    return { work: settled || ready.size > 0, nextDueAt: nextDueAt === Infinity ? null : nextDueAt };
  }

  #expire(row: Row<Payload>): void {
    const flight = this.#flights.get(row.lane);
    if (flight?.rows.some(({ id }) => id === row.id) === true) {
      flight.abort.abort();
      this.#flights.delete(row.lane);
    }
    this.#settle([row], { ok: false, outcome: EXPIRED }, 0);
  }

  #claim(due: [Row<Payload>, ...Row<Payload>[]], nowMs: number): void {
    this.#parts.control
      .prepare(
        `UPDATE dispatches SET state = 'claimed', claimed_at = ?, tries = tries + 1
         WHERE id IN (SELECT value FROM json_each(?))`,
      )
      .run(nowMs, JSON.stringify(due.map((row) => row.id)));
    const rows = due.map((row) => ({ ...row, claimedAt: nowMs, tries: row.tries + 1 }));
    const { lane } = due[0];
    const abort = new AbortController();
    const landed = Promise.try(() => this.#options.perform(due, abort.signal))
      .catch((error: unknown): AttemptResult => ({ ok: false, outcome: messageOf(error) }))
      .then((result) => {
        // Whoever aborted it has recorded that, and the row may be another attempt's by now.
        if (abort.signal.aborted) return;
        this.#flights.delete(lane);
        this.#rest(lane, result.notBefore);
        this.#settle(rows, result);
        this.#changed();
      })
      // The claim stands, and its expiry brings the row back.
      .catch((error: unknown) => this.#report(error));
    this.#flights.set(lane, { rows, abort, landed });
  }

  #rest(lane: string, notBefore = 0): void {
    const fromMs = this.#parts.clock.now();
    const untilMs = Math.max(fromMs + (this.#options.gapMs ?? 0), notBefore);
    if (untilMs > fromMs) this.#rests.set(lane, { fromMs, untilMs });
  }

  #settle(rows: Row<Payload>[], { ok, outcome, final, notBefore }: AttemptResult, retryInMs?: number): void {
    const { clock, control, log } = this.#parts;
    const { name } = this.#options;
    const nowMs = clock.now();
    control.transaction(() => {
      for (const row of rows) {
        const dead = !ok && (final === true || row.tries >= this.#options.maxTries(row.payload));
        const state = ok ? 'done' : dead ? 'dead' : 'pending';
        const waitMs = retryInMs ?? Math.min(FIRST_RETRY_MS * 2 ** (row.tries - 1), LONGEST_RETRY_MS);
        const attempts = [...row.attempts, { at: toIso(row.claimedAt ?? nowMs), ok, outcome }];
        control
          .prepare('UPDATE dispatches SET state = ?, due_at = ?, ended_at = ?, attempts = ? WHERE id = ?')
          .run(
            state,
            state === 'pending' ? nowMs + waitMs : row.dueAt,
            state === 'pending' ? null : nowMs,
            JSON.stringify(attempts.slice(-ATTEMPTS_KEPT)),
            row.id,
          );
        if (state !== 'pending') this.#options.onEnded?.();
        if (!ok) log.warn({ queue: name, id: row.id, tries: row.tries, dead }, outcome);
      }
      if (notBefore === undefined) return;
      control
        .prepare(
          'UPDATE dispatches SET due_at = max(due_at, ?) WHERE queue = ? AND lane = ? AND ended_at IS NULL',
        )
        .run(notBefore, name, rows[0]?.lane);
    })();
  }

  #changed(): void {
    this.wake();
    this.#options.onChange();
  }

  #report(error: unknown): void {
    this.#parts.log.error(
      { queue: this.#options.name, err: error },
      'A queue could not read or write its rows',
    );
  }
}
