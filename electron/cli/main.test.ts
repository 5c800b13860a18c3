import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ledger } from '../../shared/contract/ledger.ts';
import { CLI, createWorkspace } from '../engine/engine.fixture.ts';
import { ALL_CURRENT, CELLS, LENSES } from '../lenses/counts.fixture.ts';

const json = ({ stdout }: { stdout: string }) => JSON.parse(stdout);

test('with no engine: sync hosts one, reading verbs read the files, and a pause is kept', async () => {
  const { repos, write, cli } = createWorkspace(['a']);
  repos.a.commit('\u001b[2J=1+1', { 'å 文.py': 'def f(): pass\n' });
  write(['a', 'gone']);
  const sync = await cli('sync', '--json');
  expect(sync.status).toBe(1);
  expect(ledger.parse(json(sync))).toMatchObject({
    lenses: { current: 0 },
    members: [{ error: null }, { error: expect.stringContaining('gone') }],
  });
  expect(json(sync).cells.filter(({ state }: { state: string }) => state === 'current')).toHaveLength(CELLS);
  expect((await cli('status')).stdout).toMatch(
    /^gone \(never reached\): .* does not exist\. Correct its path/m,
  );

  write(['a']);
  const [status, rows, csv, text] = await Promise.all([
    cli('status', '--json', '--check'),
    cli('lens', 'code_age', '--json'),
    cli('lens', 'code_age', '--csv'),
    cli('lens', 'change_risk'),
  ]);
  expect([status.status, json(status)]).toMatchObject([
    0,
    { lenses: { current: LENSES }, chain: { state: 'offline' } },
  ]);
  expect(json(rows)).toMatchObject({
    lens: 'code_age',
    rows: expect.arrayContaining([expect.objectContaining({ repo: 'a', path: 'å 文.py' })]),
  });
  expect(csv.stdout).toContain('a,å 文.py,');
  expect(text.stdout).toContain('\\u001b[2J');

  await cli('pause', 'disk', 'swap');
  expect(await cli('repopulate', '--wait')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('disk swap'),
  });
  expect((await cli('status')).stdout).toContain('disk swap.\nNo engine is running.');
  expect(await cli('exclusive', '--', 'true', '--json')).toMatchObject({ status: 3, stdout: '' });
  await cli('resume');
  const repopulate = await cli('repopulate', '--json');
  expect([repopulate.status, json(repopulate)]).toEqual([0, { accepted: true, jobId: expect.any(Number) }]);
  expect(repopulate.stderr).toContain(ALL_CURRENT);
});

test('wrong usage or configuration exits 2 and names the cause', async () => {
  const { workspaceFile, cli } = createWorkspace(['a']);
  const [flag, lens] = await Promise.all([cli('jobs', '--limit', 'many', '--json'), cli('lens', 'hotpots')]);
  expect([flag.status, json(flag).error.code]).toEqual([2, 'usage']);
  expect(lens).toMatchObject({ status: 2, stderr: expect.stringContaining('hotspots') });
  writeFileSync(workspaceFile, '[workspace]\nname = "test"\n[repos.a]\ngit = "-oops"\n');
  expect(await cli('sync')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/nornir-workspace\.toml.*repos\.a\.git/s),
  });
});

test.each([
  [['jobs', '--limit', '100001'], /--limit.*from 1 to 100000\./],
  [['snapshots', '--limit', '9'.repeat(20)], /--limit.*from 1 to 100000\./],
  [['alerts', '--limit', '10001'], /--limit.*from 1 to 10000\./],
  [['pause', '--for', '0s'], /--for.*above zero/],
  [['pause', '--for', '99999999y'], /--for.*before the year 10000/],
  [['pause', '--reason', 'x'.repeat(501)], /--reason takes at most 500 characters, and this has 501\./],
  [['export', '--note', 'x'.repeat(2001)], /--note takes at most 2,000 characters/],
  [['repopulate', '--at', 'soon'], /--at: "soon" is not a time/],
  [['schedule', 'cancel', '1', '--data', ''], /--data is empty/],
  [['exclusive', 'make', '-j4'], /Put -- before the command/],
  [['lens', '--csv'], /Name a lens or a feed/],
  [['init', '../engine', '../tools'], /first word names the workspace/],
  [['--check', 'status'], /Write a verb, and then its options/],
])('a bad value exits 2, naming the flag and what it takes (%#)', async ([verb, ...args], message) => {
  expect(await createWorkspace([]).cli(verb!, ...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('JSON carries no control character to a terminal, and means the same', async () => {
  const { stdout } = await createWorkspace(['a']).cli('pause', '--reason', 'a\u009b2J\u202eb', '--json');
  expect(stdout).toMatch(/^[\n -~]+$/);
  expect(JSON.stringify(json({ stdout }))).toContain('a\u009b2J\u202eb');
});

test.runIf(existsSync('/dev/full'))('output that cannot be written is a failure, with its cause', () => {
  const full = openSync('/dev/full', 'w');
  const ended = spawnSync(process.execPath, [CLI, '--help'], {
    stdio: ['ignore', full, 'pipe'],
    encoding: 'utf8',
  });
  closeSync(full);
  expect(ended).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^nornir-console: The output could not be written: ENOSPC.*\n$/),
  });
});

test('before the first sync, the reading verbs say what there is and what to do', async () => {
  const { cli } = createWorkspace(['a']);
  expect((await cli('status')).stdout).toContain(
    'No engine is running. To catch up, run: nornir-console sync',
  );
  const [lens, jobs, alerts] = await Promise.all([cli('lens'), cli('jobs'), cli('alerts')]);
  expect(alerts.stdout).toMatch(/^No `serve` or window is running.*unknown\.\n$/);
  expect(lens.stdout.match(/^\w+ +(feed|lens) +\S/gm)).toHaveLength(CELLS);
  expect(jobs.stdout).toBe('There are no jobs yet.\n');
});

test('with an engine: verbs go through its socket, and a holder of the gate outlives it', async () => {
  const { folder, dataDir, serve, cli, spawnCli } = createWorkspace(['a']);
  const server = await serve();
  expect(json(await cli('sync', '--json'))).toMatchObject({
    lenses: { current: LENSES },
    chain: { state: 'idle' },
  });

  const holder = spawnCli('exclusive', '--', 'sh', '-c', 'echo holding; read line; exit 7');
  await expect.poll(() => holder.output.stdout).toBe('holding\n');
  const first = json(await cli('repopulate', '--json'));
  expect(first).toMatchObject({ accepted: true, heldBy: { state: 'exclusive' } });
  const [second, sync, queued, rival] = await Promise.all([
    cli('repopulate', '--json'),
    cli('sync'),
    cli('jobs', '--status', 'queued', '--json'),
    cli('serve'),
  ]);
  expect([second.status, json(second)]).toEqual([3, { accepted: false, runningJobId: first.jobId }]);
  expect(sync).toMatchObject({ status: 3, stderr: expect.stringContaining('Held by `sh -c') });
  expect([json(queued)[0].key, json(queued).at(-1).key]).toEqual([
    'feed:test:a:git_heat',
    'lens:test:a:generic_cost',
  ]);
  expect(rival).toMatchObject({ status: 3, stderr: expect.stringContaining(`process ${server.child.pid}`) });

  server.child.kill('SIGTERM');
  expect((await server.ended).status).toBe(0);
  await expect.poll(() => holder.output.stderr).toContain('no longer held');
  holder.child.stdin.end('\n');
  expect((await holder.ended).status).toBe(7);
  const log = readFileSync(join(dataDir, 'logs/engine.log'), 'utf8').trim().split('\n');
  expect(log.map((line) => JSON.parse(line).msg)).toEqual(
    expect.arrayContaining(['started', 'chain held', 'stopped']),
  );
  expect(existsSync(join(folder, 'data/engine.run'))).toBe(false);
});

test('after a kill, no job is listed as live', async () => {
  const { serve, cli } = createWorkspace(['a']);
  await cli('pause');
  const server = await serve();
  await cli('fetch');
  server.child.kill('SIGKILL');
  await server.ended;
  const jobs = json(await cli('jobs', '--json', '--kind', 'lens'));
  expect(jobs).toEqual(
    Array(LENSES).fill(
      expect.objectContaining({ status: 'stopped', reason: expect.stringContaining('process is gone') }),
    ),
  );
});

test('serve --metrics listens on loopback, and promtool accepts the metrics and the example rules', async () => {
  const { write, serve, cli } = createWorkspace(['a']);
  const server = await serve('--metrics', '0');
  await expect.poll(() => server.output.stderr).toContain('serving metrics');
  const { address, port } = JSON.parse(
    server.output.stderr.split('\n').find((line) => line.includes('serving metrics'))!,
  ).address;
  expect(address).toBe('127.0.0.1');
  const get = (path: string, method = 'GET') => fetch(`http://127.0.0.1:${port}${path}`, { method });
  const scrape = async () => (await get('/metrics')).text();
  await cli('sync');
  expect(await scrape()).toContain(`\nnornir_lenses_current ${LENSES}\n`);
  write(['a', 'gone']);
  await expect.poll(scrape).toMatch(/nornir_fetch_errors_total\{member="gone"\} [1-9]/);
  expect([
    (await get('/healthz')).status,
    (await get('/metrics', 'POST')).status,
    (await get('/')).status,
  ]).toEqual([200, 405, 404]);

  const metrics = await scrape();
  const rules = join(import.meta.dirname, '../../docs/examples/nornir-rules.yml');
  expect(spawnSync('promtool', ['check', 'metrics'], { input: metrics, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(spawnSync('promtool', ['check', 'rules', rules], { encoding: 'utf8' })).toMatchObject({ status: 0 });
  for (const [name] of readFileSync(rules, 'utf8').matchAll(/nornir_\w+/g))
    expect(metrics).toContain(`# TYPE ${name} `);
});
