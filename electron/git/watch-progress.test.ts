import { spawn } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from './repository.fixture.ts';
import { watchProgress } from './watch-progress.ts';

/** Watches a silent loop that runs under `name`, as a helper of another process, for two of its limits. */
async function stallsIn(name: string, step: string): Promise<boolean> {
  const program = join(temporaryFolder(), name);
  symlinkSync('/bin/sh', program);
  const parent = spawn('/bin/sh', ['-c', `'${program}' -c 'while :; do ${step}; done' & echo $!; wait`]);
  const pid = parseInt(await new Promise((resolve) => parent.stdout.once('data', resolve)));
  onTestFinished(() => void process.kill(pid, 'SIGKILL'));
  const userTicks = () => readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[13];

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  let stalled = false;
  watchProgress(parent.pid, 60_000, () => (stalled = true));
  for (let beat = 0; beat < 8; beat++) {
    for (const before = userTicks(); userTicks() === before;) await setImmediate();
    vi.advanceTimersByTime(15_000);
  }
  return stalled;
}

test.runIf(process.platform === 'linux').each([
  ['a git that computes is making progress', 'git', ':', false],
  ['an ssh that passes data on is making progress', 'ssh', 'printf %20000s x >/dev/null', false],
  ['a transport that only wakes up is stalled', 'git-remote-http', ':', true],
])('in silence, %s', async (_case, name, step, stalled) => {
  expect(await stallsIn(name, step)).toBe(stalled);
});
