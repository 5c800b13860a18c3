import type { Clock } from '../../shared/clock.ts';

export interface DispatchLoopOptions {
  clock: Clock;
  /** Does the work that is due, and says whether there was any. Ticks never overlap. */
  tick(): boolean | Promise<boolean>;
  /** The wait after a tick that found work. Each empty tick doubles it. */
  intervalMs: number;
  /** No sleep is longer, which also bounds what a jump of the wall clock can cost. */
  maxIdleIntervalMs: number;
  /** The earliest future time at which work falls due. Asked once an idle streak. */
  nextDueAt?(): number | null | Promise<number | null>;
  /** Whoever adds work calls `wake` or `wakeAt`, so an idle loop has nothing to poll for. */
  soleWriter?: boolean;
  onError?(error: unknown): void;
}

/** Runs `tick` when there may be work, and sleeps otherwise. */
export class DispatchLoop {
  readonly #options: DispatchLoopOptions;
  #started = false;
  /** Set from a wake-up until the loop sleeps again; no timer is armed meanwhile. */
  #awake: Promise<void> | null = null;
  #woken = false;
  #backOffMs = 0;
  #dueAt: number | null = null;
  #mustAskDue = true;
  // Two timers, so that no deadline is kept in wall time and compared after the clock has jumped.
  #cancelIdleTimer = (): void => undefined;
  #cancelDueTimer = (): void => undefined;

  constructor(options: DispatchLoopOptions) {
    this.#options = options;
  }

  start(): void {
    if (this.#started) return;
    this.#started = true;
    this.wake();
  }

  /** Ticks as soon as the caller's own synchronous work is over. During a tick, earns one more. */
  wake(): void {
    if (!this.#started) return;
    this.#woken = true;
    this.#run();
  }

  /** Sleeps no later than `atMs`. It neither ticks nor reads. */
  wakeAt(atMs: number): void {
    if (!this.#started) return;
    this.#expect(atMs);
    if (this.#awake === null) this.#armDueTimer();
  }

  /** Resolves when the tick in flight, if any, has ended. */
  async stop(): Promise<void> {
    this.#started = false;
    this.#cancelTimers();
    await this.#awake;
  }

  #run(): void {
    this.#cancelTimers();
    this.#awake ??= Promise.resolve().then(async () => {
      while (this.#started) {
        const sleepMs = await this.#tickOnce();
        if (this.#woken || !this.#started) continue;
        this.#cancelIdleTimer = this.#options.clock.after(sleepMs, () => this.#run());
        this.#armDueTimer();
        break;
      }
      this.#awake = null;
    });
  }

  /** Answers how long to sleep if nothing falls due sooner. */
  async #tickOnce(): Promise<number> {
    const { clock, intervalMs, maxIdleIntervalMs, soleWriter = false } = this.#options;
    if (this.#woken) this.#beginStreak();
    this.#woken = false;
    const startedAt = clock.now();
    if (this.#dueAt !== null && this.#dueAt <= startedAt) this.#forgetDue();

    let failed = false;
    try {
      if (await this.#options.tick()) {
        this.#beginStreak();
        return Math.min(intervalMs, maxIdleIntervalMs);
      }
      await this.#askDue(startedAt);
    } catch (error) {
      failed = true;
      this.#options.onError?.(error);
    }
    // A `wakeAt` during the tick may have named a time that the tick had already covered.
    if (this.#dueAt !== null && this.#isPast(this.#dueAt, startedAt)) this.#forgetDue();
    this.#backOffMs = Math.min(this.#backOffMs * 2, maxIdleIntervalMs);
    // After a failure even a sole writer does not know what is waiting.
    return soleWriter && !this.#mustAskDue && !failed ? maxIdleIntervalMs : this.#backOffMs;
  }

  async #askDue(tickStartedAt: number): Promise<void> {
    if (!this.#mustAskDue || !this.#started) return;
    const dueAt = (await this.#options.nextDueAt?.()) ?? null;
    this.#mustAskDue = false;
    if (dueAt !== null && !this.#isPast(dueAt, tickStartedAt)) this.#expect(dueAt);
  }

  /** Work that was due when an empty tick began is blocked, and chasing it would spin. */
  #isPast(atMs: number, tickStartedAt: number): boolean {
    return atMs <= Math.min(tickStartedAt, this.#options.clock.now());
  }

  #beginStreak(): void {
    this.#backOffMs = Math.max(1, this.#options.intervalMs);
    this.#mustAskDue = true;
  }

  #expect(atMs: number): void {
    if (Number.isFinite(atMs)) this.#dueAt = Math.min(atMs, this.#dueAt ?? Infinity);
  }

  #forgetDue(): void {
    this.#dueAt = null;
    this.#mustAskDue = true;
  }

  #armDueTimer(): void {
    this.#cancelDueTimer();
    if (this.#dueAt === null) return;
    const { clock, maxIdleIntervalMs } = this.#options;
    const delayMs = Math.max(0, Math.ceil(this.#dueAt - clock.now()));
    if (delayMs <= maxIdleIntervalMs) this.#cancelDueTimer = clock.after(delayMs, () => this.#run());
  }

  #cancelTimers(): void {
    this.#cancelIdleTimer();
    this.#cancelDueTimer();
  }
}
