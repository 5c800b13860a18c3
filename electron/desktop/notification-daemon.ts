import { execFile } from 'node:child_process';

const NAME = 'org.freedesktop.Notifications';

/** How Linux's notification daemon reads a body, or that it does not answer. */
export type Daemon = 'markup' | 'text' | 'hung';

/**
 * Electron calls the daemon on the main thread and waits, so a hung one would stop the window and the engine for
 * 50 s at each notification. This asks from another process first.
 */
export function askDaemon(limitMs: number): Promise<Daemon> {
  const path = `/${NAME.replaceAll('.', '/')}`;
  const args = ['--session', '--print-reply', `--dest=${NAME}`, path, `${NAME}.GetCapabilities`];
  return new Promise((resolve) => {
    execFile('dbus-send', args, { timeout: limitMs }, (error, capabilities) => {
      if (error?.killed) resolve('hung');
      // With no daemon Electron fails at once, and says why. With no dbus-send, escaping is the safe guess.
      else resolve(error !== null || capabilities.includes('"body-markup"') ? 'markup' : 'text');
    });
  });
}
