import type { Clock } from './clock.ts';

const settle = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Timers run on elapsed time, and wall time can jump apart from it, as on a real machine. */
export class VirtualClock implements Clock {
  elapsedMs = 0;
  /** Called after each timer, once all that it set off has run. */
  afterStep = (): void => undefined;
  #wallOffsetMs = Date.UTC(2026, 0, 1);
  #timers: { dueMs: number; callback(): void }[] = [];

  now(): number {
    return this.#wallOffsetMs + this.elapsedMs;
  }

  after(delayMs: number, callback: () => void): () => void {
    const timer = { dueMs: this.elapsedMs + delayMs, callback };
    this.#timers.splice(this.#timers.findLastIndex(({ dueMs }) => dueMs <= timer.dueMs) + 1, 0, timer);
    return () => (this.#timers = this.#timers.filter((other) => other !== timer));
  }

  sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const cancel = this.after(delayMs, resolve);
      if (signal === undefined) return;
      signal.onabort = () => {
        cancel();
        reject(new Error('aborted'));
      };
    });
  }

  async advance(byMs: number): Promise<void> {
    const endMs = this.elapsedMs + byMs;
    for (;;) {
      await settle();
      this.afterStep();
      if ((this.#timers[0]?.dueMs ?? Infinity) > endMs) break;
      const timer = this.#timers.shift()!;
      this.elapsedMs = timer.dueMs;
      timer.callback();
    }
    this.elapsedMs = endMs;
  }

  jump(byMs: number): void {
    this.#wallOffsetMs += byMs;
  }

  /** As the death of the process does. */
  dropTimers(): void {
    this.#timers = [];
  }
}
