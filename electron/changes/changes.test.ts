import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import type { Result } from '../../shared/contract.ts';
import type { Change } from '../../shared/contract/changes.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { branchy, packageJson } from '../findings/code.fixture.ts';
import { createRepository } from '../git/repository.fixture.ts';

const AGENT = 'Co-authored-by: Assistant <noreply@anthropic.com>';

const brief = ({ subject, state, introduced, fixed }: Change) =>
  [subject, state, ...introduced.map(({ rule }) => `+${rule}`), ...fixed.map(({ rule }) => `-${rule}`)].join(
    ' ',
  );

async function begin<Name extends string>(workspace: ReturnType<typeof createWorkspace<Name>>) {
  const started = await workspace.start('sync');
  const { request } = started;
  const drain = async (repo?: string) => {
    await request('chain.sync', {});
    expect(await request('changes.workOut', {})).toEqual({ heldBy: null });
    return (await request('changes.list', { repo })).changes;
  };
  return { ...started, drain };
}

test('one push gives a change a commit, each with its authors, and a force-push withdraws them', async () => {
  const workspace = createWorkspace(['a']);
  const { a } = workspace.repos;
  const { request, drain } = await begin(workspace);
  expect(await drain()).toMatchObject([{ subject: 'Begin', filledIn: true, kind: 'person' }]);

  const kept = a.commit(`Add a parser\n\n${AGENT}`, { 'src/a.ts': branchy('parse', 20) });
  a.git('switch', '-qc', 'side');
  a.commit(
    'Add a router\n\nNornir-Allow: complex_function it is generated',
    { 'src/b.ts': branchy('route', 30) },
    { author: 'tidy[bot] <tidy[bot]@example.org>' },
  );
  a.git('switch', '-q', 'main');
  a.merge('side', { author: 'reviewer' });
  const head = a.commit('Simplify', { 'src/a.ts': branchy('parse', 3) });
  const pushed = await drain();
  expect(pushed.map(brief)).toEqual([
    'Simplify done -complex_function',
    expect.stringMatching(/^Merge.* done \+complex_function$/),
    'Add a parser done +complex_function',
    'Begin done',
  ]);
  expect(pushed.map(({ kind, authors }) => [kind, ...authors.map(({ name }) => name)])).toEqual([
    ['person', 'developer'],
    ['bot', 'tidy[bot]', 'reviewer'],
    ['agent', 'developer', 'Assistant'],
    ['person', 'developer'],
  ]);
  expect((await request('findings.list', {})).findings).toMatchObject([
    {
      path: 'src/b.ts',
      acceptance: { via: 'trailer', reason: 'it is generated' },
      introducedIn: { commit: pushed[1]?.commit },
    },
  ]);
  expect(await request('changes.summary', {})).toMatchObject({
    changes: 4,
    byKind: { person: 2, bot: 1, agent: 1 },
    introduced: 2,
    fixed: 1,
  });
  expect((await request('changes.list', { afterSequence: 0 })).changes.map(({ commit }) => commit)).toEqual(
    pushed
      .slice(0, 3)
      .map(({ commit }) => commit)
      .reverse(),
  );
  expect((await request('changes.trend', {})).points.map(({ totals }) => totals.complexFunctions)).toEqual([
    0, 1, 2, 1,
  ]);

  a.git('reset', '-q', '--hard', kept);
  const rewound = await drain();
  expect(rewound.map(({ state }) => state)).toEqual(['withdrawn', 'withdrawn', 'done', 'done']);
  expect(rewound[0]?.why).toMatch(/force-pushed/);
  expect((await request('findings.list', {})).findings).toMatchObject([
    { path: 'src/a.ts', introducedIn: { commit: kept } },
  ]);

  a.git('reset', '-q', '--hard', head);
  expect(await drain()).toEqual(pushed);
  await request('repopulate.start', {});
  expect((await request('changes.list', {})).progress).toMatchObject([{ isCurrent: false }]);
  expect(await drain()).toEqual(pushed);
});

test('a conflict is put down to the member that changed, whenever that is looked at', async () => {
  const workspace = createWorkspace(['a', 'b']);
  const { a, b } = workspace.repos;
  const require = (repo: typeof a, subject: string, range: string, day: number) =>
    repo.commit(
      subject,
      { 'package.json': packageJson({ pino: range }) },
      { date: `2024-01-0${day}T00:00:00Z` },
    );
  require(a, 'Require', '^9.0.0', 2);
  require(b, 'Require', '^9.0.0', 3);
  const led = require(a, 'Lead', '^10.0.0', 4);
  require(b, 'Follow', '^10.0.0', 5);
  const { request, drain } = await begin(workspace);
  expect((await drain()).slice(0, 4).map(brief)).toEqual([
    'Follow done -version_skew',
    'Lead done +version_skew',
    'Require done',
    'Require done',
  ]);
  expect((await request('findings.list', {})).findings).toEqual([]);

  b.git('reset', '-q', '--hard', 'HEAD^');
  await drain();
  expect((await request('findings.list', { rule: 'version_skew' })).findings).toMatchObject([
    { repo: 'a', introducedIn: { commit: led } },
    { repo: 'b', introducedIn: null },
  ]);
});

test('a downgrade stays open from change to change, until one undoes it', async () => {
  const workspace = createWorkspace(['a']);
  const { a } = workspace.repos;
  const require = (range: string) => a.commit(range, { 'package.json': packageJson({ pino: range }) });
  const { request, drain } = await begin(workspace);
  const [, lowered] = ['^9.5.0', '^9.1.0', '^9.2.0'].map(require);
  await drain();
  expect((await request('findings.list', {})).findings).toMatchObject([
    { introducedIn: { commit: lowered } },
  ]);
  require('^9.5.0');
  expect((await drain()).slice(0, 3).map(brief)).toEqual([
    '^9.5.0 done -dependency_downgrade',
    '^9.2.0 done',
    '^9.1.0 done +dependency_downgrade',
  ]);
});

test('the past is filled in as far as is set, goes further when asked, and is pruned', async () => {
  const workspace = createWorkspace(['a'], '[changes]\nfill_for = "10d"\nfill_commits = 3\nkeep = "30d"');
  const { a } = workspace.repos;
  const commitOn = (date: string) => a.commit(date, { 'notes.md': date }, { date: `2024-${date}T00:00:00Z` });
  for (const date of ['02-01', '02-20', '02-21']) commitOn(date);
  const { request, drain } = await begin(workspace);
  const subjects = async () => (await drain()).map(({ subject }) => subject);
  expect(await subjects()).toEqual(['02-21', '02-20']);
  expect((await request('changes.list', {})).progress).toMatchObject([
    { isCurrent: true, listedSince: '2024-02-01T00:00:00.000Z' },
  ]);

  await request('changes.workOut', { since: '2020-01-01T00:00:00.000Z' });
  expect(await subjects()).toEqual(['02-21', '02-20', '02-01', 'Begin']);
  for (const date of ['05-01', '05-02']) commitOn(date);
  expect(await subjects()).toEqual(['05-02', '05-01', '02-21', '02-20']);
});

test('an id, and so its acceptance, outlasts going further back than its rename', async () => {
  const workspace = createWorkspace(['a'], '[changes]\nfill_commits = 1');
  const { a } = workspace.repos;
  const name = (as: string) => a.commit(as, { 'src/a.ts': branchy('parse', 20).replace('parse(', `${as}(`) });
  const [born] = ['parse', 'decode'].map(name);
  a.commit('Nothing');
  const { request, drain } = await begin(workspace);
  await drain();
  const open = async () => (await request('findings.list', {})).findings;
  const id = (await open())[0]?.id ?? '';
  await request('findings.accept', { id, reason: 'a parser' });

  await request('changes.workOut', { commits: 10 });
  expect(await open()).toMatchObject([{ id, accepted: true, introducedIn: { commit: born } }]);
  name('read');
  expect((await drain()).flatMap(({ introduced }) => introduced)).toMatchObject([{ id, accepted: true }]);
  expect(await open()).toMatchObject([{ id, accepted: true }]);
});

test('a force-pushed commit is listed before the older ones that it withdrew', async () => {
  const workspace = createWorkspace(['a']);
  const { a } = workspace.repos;
  const { drain } = await begin(workspace);
  for (const subject of ['One', 'Two']) a.commit(subject);
  await drain();
  a.git('reset', '-q', 'HEAD~2');
  a.commit('Squashed');
  expect((await drain()).map(({ subject }) => subject)).toEqual(['Squashed', 'Two', 'One', 'Begin']);
});

test('a pause holds the changes, and nothing claims to know them meanwhile', async () => {
  const workspace = createWorkspace(['a']);
  const { request, until } = await workspace.start('serve');
  const list = () => request('changes.list', {});
  await expect.poll(async () => (await list()).progress).toMatchObject([{ isCurrent: true }]);
  await request('jera.pause', { reason: 'disk swap' });
  const head = workspace.repos.a.commit('Add', { 'src/a.ts': branchy('parse', 20) });
  await request('members.fetch', {});
  await until(({ members }) => members[0]?.publishedHead === head);
  expect((await request('changes.workOut', {})).heldBy).toMatch(/disk swap/);
  expect(await list()).toMatchObject({ total: 1, progress: [{ isCurrent: false }] });
  await request('jera.resume', {});
  await expect.poll(list).toMatchObject({ total: 2, progress: [{ isCurrent: true }] });
});

test('with changes turned off, none is worked out, and that is said', async () => {
  const { request } = await createWorkspace(['a'], '[changes]\nenabled = false').start('serve');
  await request('chain.sync', {});
  const why = expect.stringMatching(/turned off/);
  expect(await request('changes.workOut', {})).toEqual({ heldBy: why });
  expect(await request('changes.list', {})).toMatchObject({
    total: 0,
    progress: [{ isCurrent: false, problem: why }],
  });
});

test('a commit that cannot be read is listed as such, and the rest go on', async () => {
  const workspace = createWorkspace(['a']);
  const { a } = workspace.repos;
  const lost = a.git('rev-parse', `${a.commit('Lose', { 'src/lost.ts': branchy('lost', 2) })}:src/lost.ts`);
  a.commit('Replace', { 'src/lost.ts': null, 'src/a.ts': branchy('parse', 20) });
  const { request, drain } = await begin(workspace);
  await request('chain.sync', {});
  // The mirror's objects are unpacked, so that one can be taken away.
  const mirror = join(workspace.dataDir, 'git', 'a');
  const copy = createRepository(undefined, '--bare');
  copy.git('-c', 'fetch.unpackLimit=1000', 'fetch', '-q', a.dir, 'main:main');
  rmSync(join(copy.dir, 'objects', lost.slice(0, 2), lost.slice(2)));
  rmSync(join(mirror, 'objects'), { recursive: true });
  cpSync(join(copy.dir, 'objects'), join(mirror, 'objects'), { recursive: true });

  const changes = await drain();
  expect(changes.map(brief)).toEqual(['Replace done +complex_function', 'Lose unreadable', 'Begin done']);
  expect(changes[1]?.why).toContain(lost);
});

test('the verbs work with no engine, and an acceptance outlasts a kill, a move and the warehouse', async () => {
  const workspace = createWorkspace(['a']);
  const { repos, cli, dataDir } = workspace;
  const open = async (...args: string[]) =>
    (JSON.parse((await cli('findings', '--json', ...args)).stdout) as Result<'findings.list'>).findings;
  expect((await cli('findings')).stdout).toBe(
    'Not known yet for the latest head of a. Run `nornir-console sync` first.\n',
  );
  repos.a.commit('Add \u001b[31ma parser', { 'src/a.ts': branchy('parse', 20) });
  await cli('sync');
  const { stdout } = await cli('changes', '--limit', '1');
  const [, id = ''] =
    /introduced (\w+) complex_function src\/a\.ts:1: parse has complexity 20\nThe latest 1 of 2 changes/.exec(
      stdout,
    ) ?? [];
  expect([id.length, stdout.includes('\u001b')]).toEqual([12, false]);

  const server = await workspace.serve();
  expect(await cli('findings', 'accept', 'nothing', 'why')).toMatchObject({ status: 2 });
  expect(await cli('findings', 'accept', id, 'a', 'parser', '--until', '30d')).toMatchObject({ status: 0 });
  server.child.kill('SIGKILL');
  await server.ended;
  repos.a.commit('Move', { 'src/a.ts': null, 'lib/b.ts': branchy('parse', 20) });
  for (const ending of ['', '-wal', '-shm']) rmSync(join(dataDir, `warehouse.db${ending}`), { force: true });
  await cli('sync');
  expect(await open('--path', 'lib')).toMatchObject([
    { id, accepted: true, acceptance: { reason: 'a parser', until: expect.any(String) } },
  ]);
  await cli('findings', 'reopen', id);
  expect(await open()).toMatchObject([{ id, accepted: false }]);
}, 90_000);

test('no parser is kept warm while the past is filled in', async () => {
  const parsers: Worker[] = [];
  const note = (thread: Worker) => thread.threadName === 'republish/republish-thread' && parsers.push(thread);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  const running = () => parsers.filter(({ threadId }) => threadId !== -1).length;

  const { request, drain } = await begin(createWorkspace(['a']));
  await request('chain.sync', {});
  expect(running()).toBe(1);
  await drain();
  await expect.poll(running).toBe(0);
});

test('the findings of a member with a new source are not current until that is fetched', async () => {
  const workspace = createWorkspace(['a', 'b']);
  workspace.write(['a']);
  const first = await begin(workspace);
  await first.drain();
  await first.engine.stop();
  writeFileSync(workspace.workspaceFile, '[workspace]\nname = "test"\n[repos.a]\npath = "b"\n');

  const { request, drain } = await begin(workspace);
  expect((await request('changes.list', {})).progress).toMatchObject([
    { isCurrent: false, problem: expect.stringContaining('new source') },
  ]);
  await drain();
  expect((await request('findings.list', {})).progress).toMatchObject([{ isCurrent: true }]);
});
