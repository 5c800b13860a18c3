import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { type AddressInfo, type Socket, createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { type TestRepository, createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { memberOf } from '../republish/ingest.fixture.ts';
import type { FetchError } from '../workspace/fetch-error.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { memberWork } from './member-work.ts';

const LIMIT_MS = 600_000;
const { signal } = new AbortController();

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  useConfig('');
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

function fileWith(text: string): string {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, text, { mode: 0o755 });
  return file;
}

function useConfig(text: string): void {
  vi.stubEnv('GIT_CONFIG_GLOBAL', fileWith(text));
}

function source(): TestRepository {
  const repository = createRepository();
  repository.commit('Start', { 'a.txt': 'a\n' });
  return repository;
}

/** The engine's own way from a source to a mirror, in a new data folder. */
function createWork() {
  const dataDir = temporaryFolder();
  const notices: string[] = [];
  const work = memberWork({
    dataDir,
    threads: { republish: () => Promise.reject(new Error('No test here republishes.')) },
    fetchTimeoutMs: () => LIMIT_MS,
    onNotice: (text) => notices.push(text),
  });
  const poll = (member: WorkspaceMember) => work.checkSource(member, signal);
  const fetch = async (member: WorkspaceMember) => work.fetchMirror(member, await poll(member), signal);
  return { dataDir, dir: mirrorDir(dataDir, 'app'), notices, poll, fetch };
}

const failureOf = (work: Promise<unknown>): Promise<FetchError> =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

async function listen(onSocket: (socket: Socket) => void): Promise<string> {
  const server = createServer({ allowHalfOpen: true }, (socket) =>
    onSocket(socket.on('error', () => undefined)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The gits that `work` starts, with those that they start in turn. */
async function gitsOf(work: () => Promise<unknown>): Promise<string[]> {
  const [bin, path] = [temporaryFolder(), process.env.PATH];
  const trace = join(bin, 'trace');
  writeFileSync(join(bin, 'git'), `#!/bin/sh\nPATH='${path}' GIT_TRACE2='${trace}' exec git "$@"`, {
    mode: 0o755,
  });
  vi.stubEnv('PATH', `${bin}${delimiter}${path}`);
  await work().finally(() => vi.stubEnv('PATH', path));
  return Array.from(readFileSync(trace, 'utf8').matchAll(/ cmd_name (\S+)/g), ([, name]) => name!);
}

describe('a poll', () => {
  test.each([null, 'main'])('downloads no pull request, with the branch %s', async (branch) => {
    const repository = source();
    const head = repository.head();
    repository.git('branch', 'två');
    const pulls = Array.from({ length: 2000 }, (_, n) => `${head} refs/pull/${n}/head\n`);
    writeFileSync(join(repository.dir, '.git/packed-refs'), pulls.join(''));
    let bytes = 0;
    const host = await listen((socket) => {
      const daemon = spawn('git', [
        'daemon',
        '--inetd',
        '--export-all',
        '--log-destination=none',
        repository.dir + '/.git',
      ]);
      socket.pipe(daemon.stdin.on('error', () => undefined));
      daemon.stdout.on('data', (chunk) => (bytes += chunk.length)).pipe(socket);
    });
    const member = memberOf(`git://${host}${repository.dir}/.git`, { branch });
    const { poll } = createWork();
    expect(await poll(member)).toEqual({ head, branch: 'main' });
    repository.git('symbolic-ref', 'HEAD', 'refs/heads/två');
    expect(await poll(member)).toEqual({ head, branch: branch ?? 'två' });
    repository.git('symbolic-ref', 'HEAD', 'refs/heads/gone');
    if (branch === null) expect((await failureOf(poll(member))).message).toMatch(/no default branch/);
    expect(bytes).toBeLessThan(2000);
  });

  test.each([0, 2])('finds each kind of HEAD in version %i of the protocol', async (version) => {
    useConfig(`[protocol]\nversion = ${version}`);
    const repository = createRepository(undefined, '--object-format=sha256');
    const { poll } = createWork();
    const member = memberOf(repository);
    expect(await poll(member)).toEqual({ head: null, branch: null });
    const head = repository.commit('Start');
    expect(await poll(member)).toEqual({ head, branch: 'main' });
    repository.git('checkout', '--detach');
    expect(await poll(member)).toEqual({ head, branch: null });
    repository.git('symbolic-ref', 'HEAD', 'refs/heads/master');
    expect(await poll(member)).toEqual({ head, branch: 'main' });
  });
});

test('a push starts one git to see it, and then only those of a plain fetch', async () => {
  const repository = source();
  const { fetch } = createWork();
  await fetch(memberOf(repository));
  repository.commit('More', { 'a.txt': 'b\n' });
  const gits = await gitsOf(() => fetch(memberOf(repository)));
  expect(gits.slice(0, 2)).toEqual(['fetch', 'upload-pack']);
  expect(gits.slice(2).sort()).toEqual([
    'fetch',
    'pack-objects',
    'rev-list',
    'unpack-objects',
    'upload-pack',
  ]);
});

test('a mirror joins its packs once there are 50', async () => {
  useConfig('[fetch]\nunpackLimit = 1');
  const repository = source();
  const { fetch, dir } = createWork();
  await fetch(memberOf(repository));
  for (let n = 0; n < 48; n++) {
    const stream = `blob\ndata ${String(n).length}\n${n}\n`;
    repository.pipe(stream, '--git-dir', dir, '-c', 'fastimport.unpackLimit=0', 'fast-import', '--quiet');
  }
  const head = repository.commit('More');
  expect(await fetch(memberOf(repository))).toMatchObject({ head });
  expect(readdirSync(join(dir, 'objects/pack')).filter((name) => name.endsWith('.pack')).length).toBeLessThan(
    3,
  );
});

describe('the time limit of a fetch', () => {
  /** A source that prepares its pack in rounds, and reports progress in each if it is asked to. */
  function slowSource(rounds: number) {
    const gate = join(temporaryFolder(), 'gate');
    for (let round = 0; round < rounds; round++) execFileSync('mkfifo', [gate + round]);
    // More than the pipes between hold, so some of it has been heard when the round reaches its gate.
    const hook = fileWith(`#!/bin/sh
      for gate in '${gate}'*; do
        case "$*" in *--progress*) yes "Counting objects: 1, $(printf %999s)" | head -n 1000 >&2;; esac
        cat "$gate" >/dev/null
      done
      exec "$@"`);
    useConfig(`[uploadpack]\npackObjectsHook = ${hook}`);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    return { repository: source(), atGate: (round: number) => open(gate + round, 'w') };
  }

  test('does not end one that is making progress', async () => {
    const { repository, atGate } = slowSource(3);
    const fetched = createWork().fetch(memberOf(repository));
    for (const round of [0, 1, 2]) {
      const gate = await Promise.race([atGate(round), fetched.then(() => expect.unreachable())]);
      vi.advanceTimersByTime(0.9 * LIMIT_MS);
      await gate.close();
    }
    expect(await fetched).toMatchObject({ head: repository.head() });
  });

  test('ends one that has stalled', async () => {
    const { repository, atGate } = slowSource(1);
    const failure = failureOf(createWork().fetch(memberOf(repository)));
    const gate = await atGate(0);
    onTestFinished(() => gate.close());
    vi.advanceTimersByTime(10 * LIMIT_MS);
    expect(await failure).toMatchObject({
      message: 'git timed out after 10 min',
      remedy: expect.stringContaining('no progress'),
    });
  });
});

describe('damage', () => {
  /** An ssh that serves each poll, and ends each fetch with these words. */
  function dropFetches(words: string): void {
    const ssh = `#!/bin/sh\ncase $GIT_TRACE_PACKET in '') echo '${words}' >&2; exit 255;; esac\nexec sh -c "$2"`;
    vi.stubEnv('GIT_SSH_COMMAND', fileWith(ssh));
  }

  test.each(['client_loop: send disconnect: Broken pipe', 'Corrupted MAC on input.'])(
    'is not assumed when the line drops with "%s"',
    async (words) => {
      const repository = source();
      // Fsck finds fault with this commit, and a new clone would not mend it.
      const malformed = `tree ${repository.git('write-tree')}\nparent ${repository.head()}\nauthor a <a> 1 +9\ncommitter a <a> 1 +9\n\nOdd\n`;
      repository.git(
        'update-ref',
        'HEAD',
        repository.pipe(malformed, 'hash-object', '-wt', 'commit', '--literally', '--stdin'),
      );
      const { fetch, notices } = createWork();
      await fetch(memberOf(repository));
      repository.commit('More');
      vi.stubEnv('GIT_SSH_VARIANT', 'simple');
      dropFetches(words);
      const fail = async () =>
        expect(await failureOf(fetch(memberOf(`host:${repository.dir}`)))).toMatchObject({
          message: words,
          remedy: expect.stringContaining('connection broke off'),
        });
      expect(await gitsOf(fail)).not.toContain('init');
      expect(await gitsOf(fail)).not.toContain('fsck');
      expect(notices).toEqual([]);
    },
  );

  test('is found in an object that a power cut left empty, and that no branch reaches yet', async () => {
    const repository = source();
    const { fetch, dir, notices } = createWork();
    await fetch(memberOf(repository));
    const head = repository.commit('More', { 'b.txt': 'b\n' });
    const tree = repository.git('rev-parse', 'HEAD^{tree}');
    const file = join(dir, 'objects', tree.slice(0, 2), tree.slice(2));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, '');
    expect(await fetch(memberOf(repository))).toMatchObject({ head });
    expect(notices).toEqual([expect.stringContaining('was damaged')]);
  });
});

test.each([
  ['the address', () => 'hasconfig:remote.*.url:team/**'],
  ['the data folder', (dataDir: string) => `gitdir:${dataDir}/`],
])('an includeIf on %s applies', async (_what, condition) => {
  const repository = source();
  const { fetch, dataDir } = createWork();
  const included = fileWith(`[url "${repository.url}"]\ninsteadOf = team/app`);
  useConfig(`[includeIf "${condition(dataDir)}"]\npath = ${included}`);
  for (const branch of [null, 'main']) {
    const head = repository.commit('More');
    expect(await fetch(memberOf('team/app', { branch }))).toMatchObject({ head });
  }
});

test('a partial clone is named as such', async () => {
  const origin = source();
  origin.commit('Change', { 'a.txt': 'b\n' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const path = temporaryFolder();
  origin.git('clone', '--filter=blob:none', origin.url, path);
  // Or a git before 2.39.4 would fill in what is missing.
  rmSync(origin.dir, { recursive: true });
  const { message, remedy } = await failureOf(createWork().fetch(memberOf(path)));
  expect(message).toContain('partial clone');
  expect(message + remedy).not.toContain('corrupt');
});

test.each(['resetAndDestroy', 'end'] as const)(
  'TLS that is cut by %s is not blamed on the certificate',
  async (cut) => {
    const host = await listen((socket) => socket.once('data', () => socket[cut]()));
    const { remedy } = await failureOf(createWork().poll(memberOf(`https://${host}/a.git`)));
    expect(remedy).toMatch(/the network/);
  },
);

const reftableGit = process.env.NORNIR_TEST_REFTABLE_GIT;

test.runIf(reftableGit !== undefined)("a killed fetch's lock is cleared from a reftable", async () => {
  if (reftableGit) vi.stubEnv('PATH', `${reftableGit}${delimiter}${process.env.PATH}`);
  const repository = source();
  const { fetch, dir } = createWork();
  await fetch(memberOf(repository));
  repository.git('--git-dir', dir, 'refs', 'migrate', '--ref-format=reftable');
  const lock = join(dir, 'reftable/tables.list.lock');
  writeFileSync(lock, '');
  const head = repository.commit('More');
  expect(await fetch(memberOf(repository))).toMatchObject({ head });
  expect(existsSync(lock)).toBe(false);
});
