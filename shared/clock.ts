/** All time in the engine comes from here, so that tests and the simulation can replace it. */
export interface Clock {
  /** Wall time, in milliseconds since 1970. It may jump either way. */
  now(): number;
  /** Calls back once after `delayMs`, perhaps sooner for a delay of weeks. Returns the way to cancel. */
  after(delayMs: number, callback: () => void): () => void;
}

// setTimeout turns anything longer into 1 ms.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, Math.min(delayMs, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};
