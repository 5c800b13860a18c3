import type { Clock } from '../../shared/clock.ts';

const GAP_MS = 50;

/** Runs `action` soon after each request, and at most once in 50 ms. */
export function throttle(clock: Clock, action: () => void): { request(): void; stop(): void } {
  let cancel: (() => void) | null = null;
  let requested = false;
  const tick = (): void => {
    cancel = null;
    if (!requested) return;
    requested = false;
    cancel = clock.after(GAP_MS, tick);
    action();
  };
  return {
    request() {
      requested = true;
      cancel ??= clock.after(0, tick);
    },
    stop() {
      cancel?.();
      cancel = () => undefined;
    },
  };
}
