import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Where there are process groups, a git that talks to a source leads its own. It then has no terminal to prompt on,
 * and one signal ends its ssh and its helpers too.
 */
export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

// Each line lists the live groups. The input ends when this process does, however it dies.
const REAPER = 'while read -r line; do live=$line; done; for id in $live; do kill -s KILL -- "-$id"; done';

const liveGroups = new Set<number>();
let reaper: Socket | undefined;

function startReaper(): Socket {
  const shell = spawn('/bin/sh', ['-c', REAPER], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const forget = (): void => (reaper = undefined);
  shell.on('error', forget).on('exit', forget).unref();
  return (shell.stdin as Socket).on('error', forget).unref();
}

function tellReaper(): void {
  reaper ??= startReaper();
  reaper.write(`${[...liveGroups].join(' ')}\n`);
}

/** Sees to it that a group's leader does not outlive this process. Windows does so by itself. */
export function spawnGuarded<Child extends ChildProcess>(spawnLeader: () => Child): Child {
  if (!HAS_PROCESS_GROUPS) return spawnLeader();
  // First, because starting it takes long enough for a kill to fall in between.
  reaper ??= startReaper();
  const leader = spawnLeader();
  const { pid } = leader;
  if (pid === undefined) return leader;
  liveGroups.add(pid);
  tellReaper();
  leader.on('exit', () => {
    liveGroups.delete(pid);
    tellReaper();
  });
  return leader;
}

export function endProcessTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (!HAS_PROCESS_GROUPS) {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has ended already.
  }
}
