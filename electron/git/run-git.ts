import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { MINUTE_MS } from '../../shared/time.ts';
import { MIRROR_OPTIONS, SOURCE_OPTIONS, mirrorEnvironment, sourceEnvironment } from './environment.ts';
import { HAS_PROCESS_GROUPS, endProcessTree, lowerPriority, spawnGuarded } from './process-tree.ts';

const STDERR_LIMIT_CHARS = 8000;
const STDERR_GRACE_MS = 1000;
/** On a mirror git waits for nothing but the disk, and the largest commit is diffed in far less. */
export const SILENT_MINUTES = 5;

const DAMAGE =
  /corrupt|inflate|bad (tree |object|config|ref)|not a (git repository|tree object|valid object)|(unable to|could not|failed to|cannot) (read|parse|unpack) (?!from remote|username|password)|missing (blob|tree|commit|object)|object file .* is empty|packfile|index file .* small|unresolved delta|did not send all necessary|broken|invalid (object|shallow|sha1 pointer)/i;

/** Git ran and failed. The message is what git said. */
export class GitError extends Error {
  /** Whether it reads as if a repository's own files were at fault. */
  get suggestsDamage(): boolean {
    return DAMAGE.test(this.message);
  }
}

let lastSpawn: Promise<unknown> = Promise.resolve();

/** Starting a process blocks the thread for milliseconds. So one is started in each round of the event loop, and a press gets in between. */
function waitToSpawn(): Promise<unknown> {
  return (lastSpawn = lastSpawn.then(() => setImmediate()));
}

/** A child's output. It ends with an error unless git succeeded, so a failure never reads as little data. */
async function* outputOf(child: ChildProcessWithoutNullStreams, input: string): AsyncGenerator<Buffer> {
  const exit = once(child, 'exit') as Promise<[number | null, string | null]>;
  try {
    await Promise.race([once(child, 'spawn'), exit]);
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'it is not on the PATH' : cause;
    throw new Error(`git could not be started: ${String(reason)}`, { cause });
  }
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    if (stderr.length < STDERR_LIMIT_CHARS) stderr += text;
  });
  // Git may end before it has read its input; its exit status tells why.
  child.stdin.on('error', () => undefined).end(input);
  try {
    yield* child.stdout;
    const [status, signal] = await exit;
    if (status === 0) return;
    // A shared ssh connection may hold standard error open long after git has gone.
    await finished(child.stderr, { signal: AbortSignal.timeout(STDERR_GRACE_MS) }).catch(() => undefined);
    throw new GitError(stderr.trim() || `git ended with ${signal ?? `status ${status}`}`);
  } finally {
    child.stderr.destroy();
    child.kill('SIGKILL');
  }
}

export interface MirrorOptions {
  input?: string;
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

/** Runs git against a source, as the user but without prompts. An abort ends its whole process tree. */
export async function runGitOnSource(
  args: readonly string[],
  { mirrorDir, signal }: { mirrorDir?: string; signal: AbortSignal },
): Promise<string> {
  await waitToSpawn();
  signal.throwIfAborted();
  const child = spawnGuarded('group', () =>
    spawn('git', [...SOURCE_OPTIONS, ...args], {
      env: sourceEnvironment(mirrorDir && resolve(mirrorDir)),
      detached: HAS_PROCESS_GROUPS,
      windowsHide: true,
    }),
  );
  void lowerPriority(child);
  const end = (): void => {
    endProcessTree(child);
    child.stdout.destroy();
  };
  signal.addEventListener('abort', end);
  try {
    return Buffer.concat(await Array.fromAsync(outputOf(child, ''))).toString();
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', end);
  }
}
