import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';

/** The checks ask git themselves: a fault in the product's gateway must not show on both sides. */
export function git(gitDir: string, ...args: string[]): string {
  return execFileSync('git', ['--literal-pathspecs', `--git-dir=${gitDir}`, ...args], {
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', TZ: 'UTC' },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}
