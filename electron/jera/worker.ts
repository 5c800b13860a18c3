import { EventEmitter } from 'node:events';
import type { Clock } from '../../shared/clock.ts';
import type { Cell } from '../../shared/contract/ledger.ts';
import { messageOf } from '../../shared/errors.ts';
import { MINUTE_MS, SECOND_MS, formatDuration } from '../../shared/time.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import { ChainQueue } from './chain-queue.ts';
import type { Faults } from './faults.ts';
import type { Gates } from './gates.ts';
import type { JobRows, Origin } from './job-rows.ts';
import type { Ending, LiveJob, Work } from './live-job.ts';

const FIRST_RETRY_MS = SECOND_MS;
const LONGEST_RETRY_MS = 5 * MINUTE_MS;
/** In the long run, a fold that keeps failing waits this many times as long as it runs. */
const REST_PER_RUN = 10;

/** The wait doubles with each failure in a row, and is longer for a fold that takes long to fail. */
function backOffMs(failures: number, ranMs: number): number {
  return Math.min(
    Math.max(FIRST_RETRY_MS, ranMs) * 2 ** (failures - 1),
    Math.max(LONGEST_RETRY_MS, REST_PER_RUN * ranMs),
  );
}

export interface WorkerOptions<W extends Work> {
  clock: Clock;
  writer: ControlWriter;
  rows: JobRows;
  faults: Faults;
  gates: Gates;
  /** Must reject soon after `signal` aborts. */
  run(work: W, signal: AbortSignal): Promise<{ status: 'done' | 'skipped'; reason: string | null }>;
  timeLimitMs(): number;
}

interface WorkerEvents<W extends Work> {
  started: [job: LiveJob<W>];
  ended: [job: LiveJob<W>, ending: Ending];
  /** A job of this work changed; with none, the hold or the queue may have. */
  changed: [work?: W];
}

/** The one worker: it drains the ChainQueue as its gates allow, and keeps each job's row. */
export class Worker<W extends Work> extends EventEmitter<WorkerEvents<W>> {
  readonly totals = { duplicates: 0, rearms: 0 };
  readonly #options: WorkerOptions<W>;
  readonly #queue = new ChainQueue<LiveJob<W>>();
  /** By key: the pending jobs, the running one, and those that wait outside the queue for a retry. */
  readonly #live = new Map<string, LiveJob<W>>();
  #interrupt: ((ending: Ending) => void) | null = null;
  #cancelWake: (() => void) | null = null;
  #started = false;

  constructor(options: WorkerOptions<W>) {
    super();
    this.setMaxListeners(0);
    this.#options = options;
  }

  get running(): LiveJob<W> | null {
    return this.#queue.running;
  }

  get rearmed(): boolean {
    return this.#queue.rearmed;
  }

  /** Jobs that have not started, those that wait for a retry included. */
  get queued(): number {
    return this.#live.size - (this.running === null ? 0 : 1);
  }

  /** A job runs, or would but for a hold. One that waits for its retry does not count. */
  get hasWork(): boolean {
    return this.running !== null || (this.#started && this.#queue.heads().length > 0);
  }

  jobOf(key: string): LiveJob<W> | undefined {
    return this.#live.get(key);
  }

  activityOf(key: string): Cell['activity'] {
    const job = this.jobOf(key);
    if (job === undefined) return 'idle';
    if (job.retry !== null) return 'retrying';
    return job.startedAtMs === null ? 'queued' : 'running';
  }

  liveJobs(): LiveJob<W>[] {
    return [...this.#live.values()];
  }

  inRunOrder(): LiveJob<W>[] {
    const retrying = this.liveJobs().filter((job) => job.retry !== null);
    return [
      ...this.#queue.inRunOrder(),
      ...retrying.sort((a, b) => (a.retry?.atMs ?? 0) - (b.retry?.atMs ?? 0)),
    ];
  }

  start(): void {
    this.#started = true;
    this.wake();
  }

  /** The rows that are still open are the caller's to end. */
  stop(): void {
    this.#started = false;
    this.#cancelWake?.();
    for (const job of this.#live.values()) job.retry?.cancel();
    this.#interrupt?.({ status: 'stopped', reason: null });
  }

  submit(works: readonly W[], origin: Origin): ('queued' | 'duplicate' | 'quarantined')[] {
    const answers = works.map((work) => {
      if (this.#options.faults.isQuarantined(work.key)) return 'quarantined';
      const answer = this.#live.get(work.key)?.retry ? 'duplicate' : this.#enqueue(work, origin);
      const held = this.#live.get(work.key);
      if (answer === 'duplicate' && held !== undefined) {
        held.duplicates += 1;
        this.totals.duplicates += 1;
      }
      return answer;
    });
    this.wake();
    return answers;
  }

  /** An operator's submit: it also lifts a quarantine and ends the wait after a failure. */
  retry(works: readonly W[], origin: Origin): void {
    for (const { key } of works) {
      this.#options.faults.forgive(key);
      const job = this.#live.get(key);
      if (job?.retry) this.#endWait(job);
    }
    this.submit(works, origin);
  }

  cancel(job: LiveJob<W>, reason: string): void {
    const ending = { status: 'cancelled', reason } as const;
    if (job === this.running) return this.#interrupt?.(ending);
    job.retry?.cancel();
    this.#queue.remove(job);
    this.#live.delete(job.key);
    this.#options.rows.end(job.id, ending.status, reason);
    this.#announceEnd(job, ending);
  }

  /** Call it when a gate, or `machineBusy`, may have changed. */
  wake(): void {
    const { clock, gates } = this.#options;
    this.#cancelWake?.();
    const heads = this.#started && this.running === null ? this.#queue.heads() : [];
    for (const job of heads) job.pendingSinceMs = Math.min(job.pendingSinceMs, clock.now());
    const yieldMs = gates.reviewYielding(
      heads.length === 0 ? null : Math.min(...heads.map((job) => job.pendingSinceMs)),
    );
    this.#cancelWake = yieldMs === null ? null : clock.after(yieldMs, () => this.wake());
    const job = this.#started && gates.hold === null ? this.#queue.take() : null;
    if (job !== null) void this.#run(job);
    this.emit('changed', job?.work);
  }

  async #run(job: LiveJob<W>): Promise<void> {
    const { clock, rows, writer } = this.#options;
    const controller = new AbortController();
    const limitMs = this.#options.timeLimitMs();
    this.#interrupt = (ending) => controller.abort(ending);
    const cancelLimit = clock.after(limitMs, () =>
      controller.abort({
        status: 'failed',
        reason: `It ran past its time limit of ${formatDuration(limitMs)}.`,
        timedOut: true,
      }),
    );
    const startedAtMs = (job.startedAtMs = clock.now());
    rows.start(job.id, startedAtMs);
    // On disk before the work begins, so that a crash is counted against this key.
    writer.flush();
    this.emit('started', job);

    const ending: Ending = await this.#options
      .run(job.work, controller.signal)
      .catch((error: unknown) =>
        controller.signal.aborted
          ? (controller.signal.reason as Ending)
          : { status: 'failed', reason: messageOf(error) },
      );
    cancelLimit();
    this.#interrupt = null;
    // The limit also bounds what a jump of the clock can add.
    if (this.#started) this.#finish(job, ending, Math.min(clock.now() - startedAtMs, limitMs));
  }

  #finish(job: LiveJob<W>, ending: Ending, ranMs: number): void {
    const { rows, faults } = this.#options;
    const rearmed = this.#queue.finish();
    this.#live.delete(job.key);
    rows.end(job.id, ending.status, ending.reason);
    if (ending.status === 'done' || ending.status === 'skipped') faults.clear(job.key);

    // The retry stands for a re-arm too. Else each push would cancel the back-off.
    if (ending.status === 'failed') {
      const failures = faults.fail(job.key, ending.reason ?? '', ending.timedOut ?? false);
      if (!faults.isQuarantined(job.key)) this.#waitForRetry(job.work, backOffMs(failures, ranMs));
    } else if (rearmed) {
      this.totals.rearms += 1;
      this.#enqueue(job.work, { cause: 're-arm' });
    }
    this.#announceEnd(job, ending);
  }

  #announceEnd(job: LiveJob<W>, ending: Ending): void {
    this.emit('ended', job, ending);
    this.emit('changed', job.work);
    this.wake();
  }

  #create(work: W, origin: Origin): LiveJob<W> {
    const nowMs = this.#options.clock.now();
    const job: LiveJob<W> = {
      id: this.#options.rows.queue(work, origin, nowMs),
      key: work.key,
      kind: work.kind,
      work,
      origin,
      queuedAtMs: nowMs,
      pendingSinceMs: nowMs,
      startedAtMs: null,
      duplicates: 0,
      retry: null,
    };
    this.#live.set(work.key, job);
    return job;
  }

  #enqueue(work: W, origin: Origin): 'queued' | 'duplicate' {
    const answer = this.#queue.submit(work, () => this.#create(work, origin));
    if (answer === 'queued') this.emit('changed', work);
    return answer;
  }

  #waitForRetry(work: W, delayMs: number): void {
    const job = this.#create(work, { cause: 'retry' });
    const cancel = this.#options.clock.after(delayMs, () => {
      this.#endWait(job);
      this.wake();
    });
    job.retry = { atMs: job.queuedAtMs + delayMs, cancel };
  }

  #endWait(job: LiveJob<W>): void {
    job.retry?.cancel();
    job.retry = null;
    job.pendingSinceMs = this.#options.clock.now();
    this.#queue.submit(job, () => job);
    this.emit('changed', job.work);
  }
}
