import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import split from 'split2';
import { MINUTE_MS, formatDuration } from '../../shared/time.ts';
import {
  MIRROR_OPTIONS,
  USER_OPTIONS,
  mirrorEnvironment,
  sourceEnvironment,
  sourceOptions,
  userEnvironment,
} from './environment.ts';
import { HAS_PROCESS_GROUPS, endProcessTree, lowerPriority, spawnGuarded } from './process-tree.ts';
import { watchProgress } from './watch-progress.ts';

const STDERR_LIMIT_CHARS = 8000;
const SKIP_LONG_LINES = { maxLength: STDERR_LIMIT_CHARS, skipOverflow: true };
const GRACE_MS = 1000;
/** On a mirror git waits for nothing but the disk, and the largest commit is diffed in far less. */
export const SILENT_MINUTES = 5;

const DAMAGE =
  /corrupt|inflate|bad (tree |object|config|ref)|not a (git repository|tree object|valid object)|(unable to|could not|failed to|cannot) (read|parse|unpack) (?!from remote|username|password)|missing (blob|tree|commit|object)|object file .* is empty|packfile|index file .* small|unresolved delta|did not send all necessary|broken(?! pipe)|invalid (object|shallow|sha1 pointer)/i;

// "Receiving objects:  45% (9/20), 2 MiB", and the other lines of a fetch that goes well.
const PROGRESS =
  /^(remote: )?([A-Z][a-z ]+: +\d+(% \(\d+\/\d+\))?(,.*|\s*)|Total \d+ .*|\s*)$|^From |^ [ *+=] .* -> /;

/** Git ran and failed. The message is what git said. */
export class GitError extends Error {
  /** Its exit status, unless a signal ended it. */
  readonly status: number | null;

  constructor(message: string, status: number | null = null) {
    super(message);
    this.status = status;
  }

  /** Whether it reads as if a repository's own files were at fault. A source or a bad line can say the same. */
  get suggestsDamage(): boolean {
    // Git quotes the names that it was given, and a branch may well be called "fix-broken-link".
    return DAMAGE.test(this.message.replace(/\B'.*?'\B/g, ''));
  }
}

/** Git was ended because it made no progress. */
export class GitStalled extends Error {}

let lastSpawn: Promise<unknown> = Promise.resolve();

/** Starting a process blocks the thread for milliseconds. So one is started in each round of the event loop, and a press gets in between. */
function waitToSpawn(): Promise<unknown> {
  return (lastSpawn = lastSpawn.then(() => setImmediate()));
}

/** Is shown each line of standard error. One that it takes is left out of a failure's message. */
type TakeLine = (line: string) => boolean;

/** A child's output. It ends with an error unless git succeeded, so a failure never reads as little data. */
async function* outputOf(
  child: ChildProcessWithoutNullStreams,
  input: string | Readable,
  takeLine?: TakeLine,
): AsyncGenerator<Buffer> {
  const exit = once(child, 'exit') as Promise<[number | null, string | null]>;
  try {
    await Promise.race([once(child, 'spawn'), exit]);
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'it is not on the PATH' : cause;
    throw new Error(`git could not be started: ${String(reason)}`, { cause });
  }
  let stderr = '';
  const lines = child.stderr.pipe(split(/[\r\n]/, SKIP_LONG_LINES));
  lines.on('data', (line: string) => {
    if (!takeLine?.(line) && !PROGRESS.test(line) && stderr.length < STDERR_LIMIT_CHARS)
      stderr += `${line}\n`;
  });
  // Git may end before it has read its input; its exit status tells why.
  child.stdin.on('error', () => undefined);
  if (typeof input === 'string') child.stdin.end(input);
  else input.pipe(child.stdin);
  try {
    yield* child.stdout;
    const [status, signal] = await exit;
    if (status === 0 && takeLine === undefined) return;
    // A shared ssh connection may hold standard error open long after git has gone.
    await finished(lines, { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => undefined);
    if (status === 0) return;
    throw new GitError(stderr.trim() || `git ended with ${signal ?? `status ${status}`}`, status);
  } finally {
    child.stderr.destroy();
    // Its exit is awaited, since it stays a zombie if this thread ends first. One in a dead disk never exits.
    if (child.kill('SIGKILL'))
      await once(child, 'exit', { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => undefined);
  }
}

export interface MirrorOptions {
  input?: string | Readable;
  indexFile?: string;
}

/** Runs git on a mirror, out of reach of the user's configuration. It is ended if it hangs, or the loop is left early. */
export async function* streamGit(
  mirrorDir: string,
  args: readonly string[],
  { input = '', indexFile }: MirrorOptions = {},
): AsyncGenerator<Buffer> {
  await waitToSpawn();
  const env = { ...mirrorEnvironment(resolve(mirrorDir)), GIT_INDEX_FILE: indexFile };
  // It starts no helper, so it needs no group of its own.
  const child = spawnGuarded('process', () =>
    spawn('git', ['-C', mirrorDir, ...MIRROR_OPTIONS, ...args], { env, windowsHide: true }),
  );
  // Counted in beats, so that neither a blocked thread nor a laptop's sleep is taken for silence. Null while the
  // reader has a chunk in hand, since that time is not git's.
  let silentBeats: number | null = 0;
  const watchdog = setInterval(() => {
    if (silentBeats === null || ++silentBeats <= SILENT_MINUTES) return;
    child.kill('SIGKILL');
    // The reader fails without waiting for git's exit: one that is stuck in a dead disk ignores even SIGKILL.
    child.stdout.destroy(
      new Error(`git hung for ${SILENT_MINUTES} minutes in ${mirrorDir}, and was ended. Check that disk.`),
    );
  }, MINUTE_MS);
  try {
    for await (const chunk of outputOf(child, input)) {
      silentBeats = null;
      yield chunk;
      silentBeats = 0;
    }
  } finally {
    clearInterval(watchdog);
  }
}

export async function runGit(
  mirrorDir: string,
  args: readonly string[],
  options?: MirrorOptions,
): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(streamGit(mirrorDir, args, options)));
}

/** Runs git in a repository of the user's, as they would from that folder. */
export async function runGitAsUser(
  folder: string,
  args: readonly string[],
  { input = '', env }: { input?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  await waitToSpawn();
  const child = spawnGuarded('process', () =>
    spawn('git', ['-C', folder, ...USER_OPTIONS, ...args], {
      env: { ...userEnvironment(), ...env },
      windowsHide: true,
    }),
  );
  return Buffer.concat(await Array.fromAsync(outputOf(child, input))).toString();
}

export interface BackgroundOptions {
  signal?: AbortSignal;
  /** How long git may go without progress. One that makes progress has no limit. */
  stallMs?: number;
  takeLine?: TakeLine;
}

export interface SourceOptions extends BackgroundOptions {
  address?: string;
  gitDir?: string;
  /** Has git write each packet of its protocol to standard error. */
  tracePackets?: boolean;
}

/** Runs git against a source, as the user but without prompts. */
export function runGitOnSource(
  args: readonly string[],
  { address, gitDir, tracePackets, ...options }: SourceOptions,
): Promise<string> {
  const env = sourceEnvironment(gitDir && resolve(gitDir));
  const trace = tracePackets ? { GIT_TRACE_PACKET: '2', GIT_TRACE_BARE: '1' } : {};
  return runInBackground([...sourceOptions(address), ...args], { ...env, ...trace }, options);
}

/** Runs a git that packs or checks a whole mirror, out of reach of the user's configuration. */
export function runGitUpkeep(
  mirrorDir: string,
  args: readonly string[],
  options: BackgroundOptions,
): Promise<string> {
  return runInBackground([...MIRROR_OPTIONS, ...args], mirrorEnvironment(resolve(mirrorDir)), options);
}

/** At low priority. An abort or a stall ends the whole process tree. */
async function runInBackground(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  { signal, stallMs = SILENT_MINUTES * MINUTE_MS, takeLine }: BackgroundOptions,
): Promise<string> {
  await waitToSpawn();
  signal?.throwIfAborted();
  const child = spawnGuarded('group', () =>
    spawn('git', args, { env, detached: HAS_PROCESS_GROUPS, windowsHide: true }),
  );
  void lowerPriority(child);
  const end = (): void => {
    endProcessTree(child);
    child.stdout.destroy();
  };
  let stalled = false;
  using progress = watchProgress(child.pid, stallMs, () => {
    stalled = true;
    end();
  });
  child.stderr?.on('data', progress.heard);
  signal?.addEventListener('abort', end);
  try {
    return Buffer.concat(await Array.fromAsync(outputOf(child, '', takeLine))).toString();
  } catch (error) {
    signal?.throwIfAborted();
    throw stalled ? new GitStalled(`git timed out after ${formatDuration(stallMs)}`) : error;
  } finally {
    signal?.removeEventListener('abort', end);
  }
}
