import { isatty } from 'node:tty';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

// Asked at the start, since a terminal that has hung up is one no longer.
const hasTerminal = [0, 1, 2].some((descriptor) => isatty(descriptor));

/**
 * With a terminal, SIGHUP says that it was closed. To a service it says "reload", and the engine follows its file
 * anyway. To end on it would be for good under `Restart=on-failure`, as systemd counts that as a clean exit.
 */
export function outlastHangupAsService(): void {
  if (!hasTerminal) process.on('SIGHUP', () => undefined);
}

/** Resolves at the first signal to stop. Repeats are ignored: a launcher may pass on one that we also got. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) if (signal !== 'SIGHUP' || hasTerminal) process.on(signal, resolve);
  });
}
