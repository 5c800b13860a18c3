import type { Database } from 'better-sqlite3';
import type { Clock } from '../../shared/clock.ts';
import type { Hold } from '../../shared/contract/ledger.ts';
import type { Pause } from '../../shared/contract/pause.ts';
import { toIso } from '../../shared/time.ts';
import type { ControlWriter } from '../control/control-writer.ts';

export type HoldOf<State extends Hold['state']> = Extract<Hold, { state: State }>;

/** Who ended which pauses. It is stored as `resumed`, in the JSON of the hold that this ended. */
export interface Resumed {
  by: string;
  pauses: Pause[];
}

export interface GateOptions {
  clock: Clock;
  writer: ControlWriter;
  /** The id of a job that needs the box, or null while it is quiet. Wake the worker whenever that changes. */
  machineBusy(): number | null;
  maxDeferMs(): number;
}

export function readPause(db: Database): HoldOf<'paused'> | null {
  const stored = db
    .prepare<[], string>(`SELECT hold FROM holds WHERE ended_at IS NULL AND state = 'paused'`)
    .pluck()
    .get();
  return stored === undefined ? null : (JSON.parse(stored) as HoldOf<'paused'>);
}

/** The three things that can hold the worker. Each stretch of each is a row in `holds`. */
export class Gates {
  readonly #options: GateOptions;
  #paused: HoldOf<'paused'> | null;
  #exclusive: HoldOf<'exclusive'> | null = null;
  #yielding: HoldOf<'yielding'> | null = null;
  /** When the box was last quiet. The ceiling counts from here, across jobs. */
  #busySinceMs: number | null = null;
  #deferredMs = 0;

  constructor(options: GateOptions) {
    this.#options = options;
    this.#paused = readPause(options.writer.db);
  }

  get hold(): Hold | null {
    return this.firmHold ?? this.#yielding;
  }

  /** A hold that `max_defer` does not end. */
  get firmHold(): Hold | null {
    return this.#paused ?? this.#exclusive;
  }

  get exclusive(): HoldOf<'exclusive'> | null {
    return this.#exclusive;
  }

  get busySinceMs(): number | null {
    return this.#busySinceMs;
  }

  /** All the time spent yielding. */
  get deferredMs(): number {
    const open = this.#yielding === null ? 0 : this.#options.clock.now() - Date.parse(this.#yielding.since);
    return this.#deferredMs + Math.max(0, open);
  }

  setPause(hold: HoldOf<'paused'> | null, resumed?: Resumed): void {
    this.#options.writer.commit(() => this.#record('paused', hold, resumed));
    this.#paused = hold;
  }

  setExclusive(hold: HoldOf<'exclusive'> | null): void {
    this.#record('exclusive', hold);
    this.#exclusive = hold;
  }

  /**
   * Decides whether to stand aside, and returns for how long at most. `waitingSinceMs` is when the oldest pending job
   * arrived, or null if there is nothing that could start.
   */
  reviewYielding(waitingSinceMs: number | null): number | null {
    const nowMs = this.#options.clock.now();
    const maxDeferMs = this.#options.maxDeferMs();
    const jobId = this.#options.machineBusy();
    // The minimum also keeps a clock that was set back from stretching the wait.
    this.#busySinceMs = jobId === null ? null : Math.min(this.#busySinceMs ?? nowMs, nowMs);

    let untilMs = nowMs;
    if (this.#busySinceMs !== null && waitingSinceMs !== null && this.firmHold === null) {
      // The second bound is the backstop: brief gaps between long republishes would renew the first for ever.
      untilMs = Math.min(this.#busySinceMs + maxDeferMs, waitingSinceMs + 2 * maxDeferMs);
    }
    const since = this.#yielding?.since ?? toIso(nowMs);
    const hold =
      untilMs > nowMs
        ? { state: 'yielding' as const, since, until: toIso(untilMs), maxDeferMs, jobId }
        : null;
    if ((hold === null) !== (this.#yielding === null)) {
      this.#deferredMs = this.deferredMs;
      this.#record('yielding', hold);
    }
    this.#yielding = hold;
    return hold === null ? null : untilMs - nowMs;
  }

  #record(state: Hold['state'], hold: Hold | null, resumed?: Resumed): void {
    const { writer, clock } = this.#options;
    const nowMs = clock.now();
    writer.write(() => {
      writer.db
        .prepare(
          'UPDATE holds SET ended_at = ?, hold = json_patch(hold, ?) WHERE ended_at IS NULL AND state = ?',
        )
        .run(nowMs, JSON.stringify({ resumed }), state);
      if (hold === null) return;
      writer.db
        .prepare('INSERT INTO holds (state, hold, started_at) VALUES (?, ?, ?)')
        .run(state, JSON.stringify(hold), nowMs);
    }, `hold:${state}`);
  }
}
