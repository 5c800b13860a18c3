import { readFileSync, renameSync } from 'node:fs';
import { parse } from 'smol-toml';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import * as contract from '../../shared/contract.ts';
import type { Alert } from '../../shared/contract/alerts.ts';
import { listen } from '../alerts/alerts.fixture.ts';
import { LENSES } from '../lenses/counts.fixture.ts';
import { attachTo } from '../transport/link.ts';
import { createWorkspace } from './engine.fixture.ts';
import { oldCliCommand, oldSourceFile, WHY_NO_OLD_RELEASE } from './old-release.fixture.ts';

// Each test starts some twenty programs from source.
vi.setConfig({ testTimeout: 300_000 });

beforeEach(({ skip }) => skip(WHY_NO_OLD_RELEASE !== null, WHY_NO_OLD_RELEASE ?? ''));

type Cli = ReturnType<typeof createWorkspace>['cli'];

/** Runs a verb that must succeed, and gives what it prints with `--json`. */
const jsonOf =
  (cli: Cli) =>
  async (verb: string, ...args: string[]) => {
    const { status, stdout, stderr } = await cli(verb, '--json', ...args);
    expect(status, `${verb}: ${stderr}`).toBe(0);
    return JSON.parse(stdout);
  };

/** The connection that a window of 0.2 has, made by that release's own code. */
async function attachOld(dataDir: string): Promise<contract.Connection> {
  const old = await import(oldSourceFile('electron/engine/open-line.ts'));
  const line = await old.attachTo(dataDir, 'window');
  onTestFinished(line.close);
  return line.connection;
}

const ALL_CURRENT = { lenses: { current: LENSES, total: LENSES } };
const FAR_OFF = '2999-01-01T00:00:00.000Z';

test('a data folder that release 0.2 wrote opens whole', async () => {
  const receiver = await listen(503);
  const { repos, commandLine, cli, start } = createWorkspace(
    ['a', 'b'],
    `[console]\npoll = "1s"\n[snapshots]\nschedule = "0 0 29 2 *"\n[[alerts.webhooks]]\nurl = "${receiver.url}"`,
  );
  const { serve, cli: oldCli } = commandLine(oldCliCommand());
  const old = jsonOf(oldCli);
  const server = await serve();
  await old('sync');
  await Promise.all([
    old('export', '--note', 'före bytet'),
    old('repopulate', '--at', FAR_OFF),
    old('pause', 'disk swap', '--for', '2h'),
  ]);
  const head = repos.a.commit('Behind the pause', { 'src/more.rs': 'pub fn more() {}\n' });
  await old('fetch', 'a');
  // Last, since the delivery's wait doubles with each refusal.
  renameSync(repos.b.dir, `${repos.b.dir}.away`);
  await receiver.received(1);
  const { id } = receiver.posts[0]!.json.data;
  await old('alerts', 'ack', String(id));
  const [ledger, snapshots, kept, [alert], schedule, jobs, lens] = await Promise.all([
    old('status'),
    old('snapshots'),
    old('export', '--snapshot', '1'),
    old('alerts'),
    old('schedule'),
    old('jobs', '--status', 'done'),
    old('lens', 'complexity'),
  ]);
  server.child.kill();
  expect(await server.ended).toMatchObject({ status: 0 });
  const { deliveries, ...facts } = alert as Alert;
  const waiting = deliveries.find(({ state }) => state !== 'done')!;
  const kindsOf = (list: { kind: string }[]) => list.map(({ kind }) => kind).sort();
  expect([snapshots[0].note, facts.acknowledged, kindsOf(schedule), lens.rows.length]).toEqual([
    'före bytet',
    expect.anything(),
    expect.arrayContaining(['repopulate', 'resume', 'snapshot']),
    2,
  ]);

  // The first command of today migrates it, and has nothing folded.
  const today = jsonOf(cli);
  expect((await today('lens', 'complexity')).rows).toMatchObject(lens.rows);

  receiver.answer = 200;
  receiver.posts.length = 0;
  const { engine, request, until } = await start();
  await receiver.received(1);
  expect(receiver.posts[0]).toMatchObject({
    headers: { 'webhook-id': waiting.messageId },
    json: { type: 'alert.fired', data: { id, title: facts.title } },
  });
  expect(await request('alerts.list', {})).toMatchObject([facts]);
  expect(await request('snapshots.list', {})).toMatchObject(snapshots);
  expect((await request('snapshots.get', { id: 1 })).ledger).toMatchObject(kept);
  expect(await request('jobs.list', { status: 'done' })).toEqual(expect.arrayContaining(jobs));
  const toCome = (list: { kind: string; state: string }[]) =>
    list.filter(({ kind, state }) => state === 'pending' && kind !== 'prune');
  expect(toCome(await request('schedule.list', {}))).toMatchObject(
    toCome(schedule).map(({ kind, dueAt, by }: never) => ({ kind, dueAt, by })),
  );

  await request('members.fetch', { repo: 'a' });
  expect(engine.core.ledger().chain).toMatchObject({
    state: 'paused',
    hold: ledger.chain.hold,
    running: null,
  });
  expect((await request('lenses.rows', { name: 'complexity' })).rows).toMatchObject(lens.rows);

  renameSync(`${repos.b.dir}.away`, repos.b.dir);
  await request('jera.resume', {});
  await until(({ lenses, members }) => lenses.current === LENSES && members[0]!.publishedHead === head);
  expect((await request('lenses.rows', { name: 'complexity' })).total).toBe(3);
  // What fired under 0.2 resolves under the same key.
  await receiver.received(2);
  const [fired, resolved] = receiver.posts.map(({ json }) => json);
  expect(resolved).toMatchObject({ type: 'alert.resolved', data: { id, dedupKey: fired.data.dedupKey } });
});

test("the command line of 0.2 drives today's engine, also while that tells of findings", async () => {
  const { repos, dataDir, commandLine, start } = createWorkspace(
    ['a'],
    '[alerts]\nfindings = ["dead_function"]\nfindings_digest = "0 0 29 2 *"',
  );
  const { engine, request } = await start();
  const { cli } = commandLine(oldCliCommand());
  const old = jsonOf(cli);
  expect(await old('sync')).toMatchObject(ALL_CURRENT);
  await request('changes.workOut', {});

  // Its command line hears the same events, by the same code, while it waits.
  const window = await attachOld(dataDir);
  const told: unknown[] = [];
  window.subscribe(({ name, payload }) => name === 'alerts.notify' && told.push(payload));
  void window.closed.then((reason) => told.push(reason));
  repos.a.commit('Leave a function unused', { 'spare.py': 'def _spare():\n    return 1\n' });
  await old('sync');
  await expect.poll(() => told).toHaveLength(1);
  expect(told).toMatchObject([{ body: expect.stringContaining('_spare'), place: { pane: 'ledger' } }]);

  const tested = await old('alerts', 'test');
  const [status, lens, jobs, alerts, schedule, exported] = await Promise.all([
    old('status', '--check'),
    old('lens', 'dead_code'),
    old('jobs', '--kind', 'lens'),
    old('alerts'),
    old('schedule'),
    old('export', '--note', 'by 0.2'),
  ]);
  expect([status, exported]).toMatchObject([ALL_CURRENT, ALL_CURRENT]);
  expect(lens.rows).toContainEqual(expect.objectContaining({ path: 'spare.py' }));
  expect(jobs).toContainEqual(expect.objectContaining({ key: 'lens:test:a:dead_code', status: 'done' }));
  expect(await request('alerts.list', {})).toMatchObject([{ id: tested.id }, { rule: 'findings' }]);
  expect(alerts).toMatchObject([{ id: tested.id }]);
  expect(await request('schedule.list', {})).toContainEqual(
    expect.objectContaining({ kind: 'findings_digest' }),
  );
  expect(schedule).toContainEqual(expect.objectContaining({ kind: 'prune' }));
  expect(await old('snapshots')).toMatchObject([{ note: 'by 0.2' }]);

  // Beside another operator's pause, which 0.2 could not have.
  await old('pause', 'disk swap');
  await request('jera.pause', { reason: 'backup' });
  const { jobId } = await old('repopulate');
  expect((await old('status')).chain).toMatchObject({ hold: { reason: 'disk swap' }, repopulate: { jobId } });
  await Promise.all([old('cancel', String(jobId)), old('resume')]);
  expect(engine.core.ledger().chain).toMatchObject({ hold: { reason: 'backup' }, repopulate: null });
  await request('jera.resume', {});
  expect(await old('repopulate', '--wait')).toMatchObject({ accepted: true });
  expect(engine.core.ledger()).toMatchObject(ALL_CURRENT);
  expect(await old('exclusive', '--', 'git', '--version')).toMatchObject({ status: 0 });
});

test("a member that is edited by a window of 0.2 keeps today's settings", async () => {
  const { workspaceFile, dataDir, start } = createWorkspace(['a'], 'fixtures = ["corpus"]');
  await start();
  const { request } = await attachOld(dataDir);
  const [member] = (await request('workspace.get', {})).members;
  await request('members.save', { member: { ...member!, branch: 'main' }, replace: 'a' });
  expect(parse(readFileSync(workspaceFile, 'utf8')).repos).toEqual({
    a: { path: 'a', branch: 'main', fixtures: ['corpus'] },
  });
});

test("today's command line drives an engine of 0.2, and says what needs a newer one", async () => {
  const { dataDir, commandLine, cli } = createWorkspace(['a']);
  await commandLine(oldCliCommand()).serve();
  const today = jsonOf(cli);
  expect(await today('sync')).toMatchObject(ALL_CURRENT);
  const [status, lens, jobs, lag, tested, schedule] = await Promise.all([
    cli('status', '--check'),
    today('lens', 'complexity'),
    today('jobs'),
    cli('lag'),
    today('alerts', 'test'),
    today('schedule'),
    today('export', '--note', 'by today'),
    today('fetch', '--no-wait'),
  ]);
  expect(status).toMatchObject({ status: 0, stderr: expect.stringContaining('Nornir Console 0.2.0') });
  expect(lens).toMatchObject({ coverage: null, rows: [{ path: 'src/lib.rs' }] });
  expect(jobs).toContainEqual(expect.objectContaining({ kind: 'lens', status: 'done' }));
  expect(lag).toMatchObject({ status: 0, stderr: expect.stringContaining('needs a newer engine') });
  expect(schedule).toContainEqual(expect.objectContaining({ kind: 'prune' }));
  expect(await Promise.all([today('alerts'), today('snapshots'), today('pause', 'disk swap')])).toMatchObject(
    [[{ id: tested.id }], [{ note: 'by today' }], { paused: true }],
  );
  expect(await today('resume')).toMatchObject({ paused: false });
  expect(await today('repopulate', '--wait')).toMatchObject({ accepted: true });

  const verbs = [['changes'], ['findings'], ['skipped'], ['impact', 'a'], ['binary list']];
  const partly = [
    ['lens', 'complexity', '--path', 'src'],
    ['export', '--since', '1m ago'],
  ];
  await Promise.all(
    [...verbs, ...partly].map(async ([verb, ...args]) => {
      const { status, stdout, stderr } = await cli(verb!, ...args);
      expect([status === 0, stdout], verb).toEqual([false, '']);
      expect(stderr, verb).toMatch(/needs a newer engine.*Upgrade it/);
    }),
  );

  // What only a window asks, and 0.2 would pass over.
  const link = (await attachTo(dataDir, 'window'))!;
  const { request } = link.connection;
  await expect(
    request('members.save', { member: { name: 'a', path: 'a', fixtures: ['corpus'] }, replace: 'a' }),
  ).rejects.toThrow('needs a newer engine');
  expect(await request('lenses.rows', { name: 'complexity', filter: 'ccn>0' })).toMatchObject({
    total: 0,
    remark: expect.stringContaining('need a newer engine'),
  });
  await link.close();
});

/** Each field and each value of a list of choices that a schema has, such as `.place.pane=ledger`. */
function shapeOf(schema: z.ZodType, io: 'input' | 'output'): string[] {
  const walk = (node: z.core.JSONSchema.JSONSchema, at: string): string[] => [
    at,
    ...(node.enum ?? ('const' in node ? [node.const] : [])).map((value) => `${at}=${value}`),
    ...Object.entries(node.properties ?? {}).flatMap(([key, child]) => walk(child as never, `${at}.${key}`)),
    ...[node.items ?? [], node.anyOf ?? [], node.oneOf ?? []]
      .flat()
      .flatMap((child) => walk(child as never, at)),
  ];
  return walk(z.toJSONSchema(schema, { io }), '');
}

test('the contract has all that 0.2 had, and no new choice that older-peers.ts does not keep from it', async () => {
  const old = (await import(oldSourceFile('shared/contract.ts'))) as typeof contract;
  const [lost, unreadable] = [[], []] as [string[], string[]];
  const compare = (name: string, was: z.ZodType, is: z.ZodType, io: 'input' | 'output') => {
    const [before, after] = [shapeOf(was, io), shapeOf(is, io)];
    lost.push(...before.filter((part) => !after.includes(part)).map((part) => name + part));
    const isNewChoice = (part: string) => !before.includes(part) && before.includes(part.split('=')[0]!);
    if (io === 'output') unreadable.push(...after.filter(isNewChoice));
  };
  for (const method of Object.keys(old.requests) as contract.Method[]) {
    compare(method, old.requests[method].params, contract.requests[method].params, 'input');
    compare(method, old.requests[method].result, contract.requests[method].result, 'output');
  }
  for (const name of Object.keys(old.events) as contract.EventName[])
    compare(name, old.events[name], contract.events[name], 'output');
  expect(lost).toEqual([]);
  expect([...new Set(unreadable)].sort()).toEqual([
    '.deliveries.event=findings.digest',
    '.deliveries.event=findings.introduced',
    '.kind=findings_digest',
    // No alert leads to Binary or Dependencies.
    '.place.pane=binary',
    '.place.pane=changes',
    '.place.pane=dependencies',
    '.rule=findings',
    '.rule=findings_digest',
  ]);
});
