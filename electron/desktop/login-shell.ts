import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { SECOND_MS } from '../../shared/time.ts';
import type { WebhookSettings } from '../workspace/on-call-settings.ts';

const TIME_LIMIT_MS = 10 * SECOND_MS;
const OUTPUT_LIMIT = 2 ** 20;
const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

/** The values that a login shell gives these variables. A shell that fails or hangs gives none. */
function readFromShell(names: string[]): Promise<string[]> {
  // The marks set the values apart from whatever the profile prints. This line means the same in sh, zsh and fish.
  const mark = randomUUID();
  const line = [...names.map((name) => `echo ${mark}; printenv ${name}`), `echo ${mark}`].join('; ');
  const shell = process.env.SHELL || userInfo().shell || '/bin/sh';
  // Detached, since an interactive shell would take over the terminal that the window was started from.
  const child = spawn(shell, ['-i', '-l', '-c', line], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  return new Promise<string[]>((resolve) => {
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-OUTPUT_LIMIT);
      const values = output.split(`${mark}\n`).slice(1, -1);
      if (values.length === names.length) resolve(values.map((value) => value.trim()));
    });
    // Not at the end of its output, which an agent that the profile started may hold open.
    child.on('exit', (status) => status === 0 || resolve([])).on('close', () => resolve([]));
    child.on('error', () => resolve([]));
    AbortSignal.timeout(TIME_LIMIT_MS).addEventListener('abort', () => resolve([]));
  }).finally(() => child.stdout.destroy());
}

/**
 * A launcher starts the window without the variables of the user's shell. If a webhook's are missing, this takes
 * them from a login shell, with the proxy settings. It takes no other, and changes none that is set.
 */
export async function adoptShellVariables(webhooks: WebhookSettings[]): Promise<void> {
  const isUnset = (name: string): boolean => !process.env[name];
  const missing = webhooks
    .flatMap(({ url_env, secret_env }) => [url_env ?? [], secret_env ?? []].flat())
    .filter(isUnset);
  if (missing.length === 0 || process.platform === 'win32') return;
  // The workspace schema lets a name hold only letters, digits and "_".
  const names = [...new Set([...missing, ...PROXY_VARIABLES.filter(isUnset)])];
  const values = await readFromShell(names);
  names.forEach((name, place) => {
    if (values[place]) process.env[name] = values[place];
  });
}
