import { type ChildProcess, spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { constants, getPriority, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Where there are process groups, a git that talks to a source leads its own. It then has no terminal to prompt on,
 * and one signal ends its ssh and its helpers too.
 */
export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

// Each line lists what is live: a process by its id, a group by its id negated. The input ends when this thread does,
// however it dies. The loop runs in the background, as nobody would wait for it once the thread is gone.
const REAPER = '(while read -r line; do live=$line; done; kill -s KILL -- $live) <&3 &';

/** Linux lets anyone but root set a session's priority only about this often. */
const AUTOGROUP_RETRY_MS = 100;

const live = new Set<number>();
let reaper: Socket | undefined;

function startReaper(): Socket {
  const shell = spawn('/bin/sh', ['-c', REAPER], {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const input = shell.stdio[3] as Socket;
  const forget = (): void => {
    if (reaper === input) reaper = undefined;
  };
  shell.on('error', forget);
  return input.on('error', forget).on('close', forget).unref();
}

function tellReaper(): void {
  reaper ??= startReaper();
  reaper.write(`${[...live].join(' ')}\n`);
}

/** Sees to it that a child, or the group that it leads, does not outlive this thread. On Windows none outlives the process. */
export function spawnGuarded<Child extends ChildProcess>(
  scope: 'process' | 'group',
  start: () => Child,
): Child {
  if (!HAS_PROCESS_GROUPS) return start();
  // First, because starting it takes long enough for a kill to fall in between.
  reaper ??= startReaper();
  const child = start();
  if (child.pid === undefined) return child;
  const target = scope === 'group' ? -child.pid : child.pid;
  live.add(target);
  tellReaper();
  child.on('exit', () => {
    live.delete(target);
    tellReaper();
  });
  return child;
}

/** Below normal, and never above the engine's own. */
export function backgroundPriority(): number {
  return Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
}

/** Lets the window have the processor before this group's leader and its helpers. Where that fails, they share it. */
export async function lowerPriority(child: ChildProcess): Promise<void> {
  if (child.pid === undefined) return;
  const priority = backgroundPriority();
  await Promise.try(setPriority, child.pid, priority).catch(() => undefined);
  // Linux may share the processor out by session first (see sched(7)), and each such leader has one of its own.
  while (process.platform === 'linux' && (child.exitCode ?? child.signalCode) === null) {
    try {
      return await writeFile(`/proc/${child.pid}/autogroup`, String(priority));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
      await sleep(AUTOGROUP_RETRY_MS, undefined, { ref: false });
    }
  }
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
