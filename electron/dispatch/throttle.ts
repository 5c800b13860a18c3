import type { Clock } from '../../shared/clock.ts';

const GAP_MS = 50;

export interface Throttle {
  request(): void;
  /** Ends the present gap, so that what was requested does not wait for it. */
  hurry(): void;
  stop(): void;
}

/** Runs `action` soon after each request, and unless hurried at most once in 50 ms. */
export function throttle(clock: Clock, action: () => void): Throttle {
  let cancel: (() => void) | null = null;
  let [requested, stopped] = [false, false];
  const tickAfter = (ms: number): void => {
    cancel?.();
    cancel = stopped ? null : clock.after(ms, tick);
  };
  const tick = (): void => {
    cancel = null;
    if (!requested) return;
    requested = false;
    tickAfter(GAP_MS);
    action();
  };
  return {
    request() {
      requested = true;
      if (cancel === null) tickAfter(0);
    },
    hurry: () => tickAfter(0),
    stop() {
      stopped = true;
      cancel?.();
    },
  };
}
