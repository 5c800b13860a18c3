import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openThreadPool } from '../threads/thread-pool.ts';
import { createRepository } from './repository.fixture.ts';
import { GitError, SILENT_MINUTES, runGit, runGitOnSource, streamGit } from './run-git.ts';

const SILENCE_MS = (SILENT_MINUTES + 1) * 60_000;

function fakeIntervals() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
}

/** A mirror whose branch is a named pipe, so that git hangs in reading it as it would on a dead disk. */
function hangingMirror() {
  const repository = createRepository();
  repository.commit('Begin');
  const dir = join(repository.dir, '.git');
  const pipe = join(dir, 'refs/heads/main');
  rmSync(pipe);
  execFileSync('mkfifo', [pipe]);
  /** Resolves once git hangs, to a check that it has gone: nobody then reads the pipe. */
  const hanging = async () => {
    const writer = await open(pipe, 'w');
    onTestFinished(() => writer.close());
    const write = () => writer.write(' ').catch((error) => error.code);
    expect(await write()).not.toBe('EPIPE');
    return () => expect.poll(write).toBe('EPIPE');
  };
  return { dir, hanging };
}

test.runIf(process.platform === 'linux')(
  'a git that is left early is gone, and no zombie, by then',
  async () => {
    const repository = createRepository();
    repository.commit('Begin');
    const input = new PassThrough();
    const output = streamGit(join(repository.dir, '.git'), ['cat-file', '--batch'], { input });
    const children = () => readFileSync('/proc/thread-self/children', 'utf8').split(' ');
    const gits = () =>
      children().filter((pid) => pid && readFileSync(`/proc/${pid}/comm`, 'utf8') === 'git\n');
    input.write('HEAD\n');
    await output.next();
    expect(gits()).toHaveLength(1);
    await output.return(undefined);
    expect(gits()).toEqual([]);
  },
);

describe.skipIf(process.platform === 'win32')('a git that hangs on a mirror is ended', () => {
  test('when it has been silent for too long', async () => {
    const { dir, hanging } = hangingMirror();
    fakeIntervals();
    const failure = runGit(dir, ['log']).catch((error) => error.message);
    const gone = await hanging();
    vi.advanceTimersByTime(SILENCE_MS);
    expect(await failure).toBe(`git hung for 5 minutes in ${dir}, and was ended. Check that disk.`);
    vi.useRealTimers();
    await gone();
  });

  test('when its thread is', async () => {
    const { dir, hanging } = hangingMirror();
    const pool = openThreadPool({
      entry: 'threads/unruly-thread.fixture',
      dataDir: '',
      threads: 1,
      tasksPerThread: 2,
    });
    const failure = pool.run('log', dir as never).catch((error) => error.message);
    const gone = await hanging();
    // An answer shows that it is back in its event loop, and so done with starting git.
    await pool.run('answer', undefined as never);
    await pool.close();
    expect(await failure).toBe('Its thread ended');
    await gone();
  });

  test('when the engine is killed', async () => {
    const { dir, hanging } = hangingMirror();
    const script = `process.stdin.pipe(process.stdout); (await import(process.argv[1])).runGit(process.argv[2], ['log'])`;
    const engine = spawn(process.execPath, ['-e', script, import.meta.resolve('./run-git.ts'), dir]);
    const gone = await hanging();
    // An echo shows that it is back in its event loop, and so done with starting git.
    engine.stdin.write('.');
    await once(engine.stdout, 'data');
    engine.kill('SIGKILL');
    await gone();
  });
});

test('the time that a slow reader takes is not held against git', async () => {
  const repository = createRepository();
  repository.commit('Begin', { 'large.txt': 'x'.repeat(2 ** 20) });
  fakeIntervals();
  let bytes = 0;
  for await (const chunk of streamGit(join(repository.dir, '.git'), ['cat-file', 'blob', 'HEAD:large.txt'])) {
    vi.advanceTimersByTime(SILENCE_MS);
    bytes += chunk.length;
  }
  expect(bytes).toBe(2 ** 20);
});

test.runIf(process.platform === 'linux')(
  'a git that talks to a source runs below normal priority',
  async () => {
    // The alias waits for it, since a priority is set only once the process is there.
    const niceness = 'cut -d " " -f 19 /proc/$PPID/stat';
    const alias = `alias.niceness=!until [ $(${niceness}) -ge 10 ]; do sleep 0.01; done; ${niceness}`;
    const said = await runGitOnSource(['-c', alias, 'niceness'], { signal: AbortSignal.timeout(60_000) });
    expect(Number(said)).toBeGreaterThanOrEqual(10);
  },
);

test.each([
  ["fatal: no upstream configured for branch 'fix-broken-link'", false],
  ["fatal: not a git repository: '/data/git/a'", true],
  ["error: couldn't go on: object 'a' is corrupt, as is 'b'", true],
])('a name that git quotes is no sign of damage: %s', (message, isDamage) => {
  expect(new GitError(message).suggestsDamage).toBe(isDamage);
});
