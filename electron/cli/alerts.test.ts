import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { afterEach, expect, test, vi } from 'vitest';
import type { Alert, ScheduledJob } from '../../shared/contract/alerts.ts';
import { listen } from '../alerts/alerts.fixture.ts';
import { useProxy } from '../alerts/proxy.fixture.ts';
import { createCertificate, SIGNING_SECRET } from '../alerts/receiver.fixture.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';

const SETTINGS = `
[console]
poll = "1s"

[[alerts.webhooks]]
url_env = "HOOK_URL"
secret_env = "HOOK_SECRET"
`;

afterEach(() => void vi.unstubAllEnvs());

test('a broken member fires one signed alert that outlives a killed engine, and mending it resolves once', async () => {
  const receiver = await listen((response) => response.writeHead(503, { 'retry-after': '2' }).end());
  vi.stubEnv('HOOK_URL', receiver.url).stubEnv('HOOK_SECRET', SIGNING_SECRET);
  const { repos, dataDir, serve, cli } = createWorkspace(['engine'], SETTINGS);
  const first = await serve();
  renameSync(repos.engine.dir, `${repos.engine.dir}-moved`);
  await expect.poll(() => first.output.stderr).toContain('HTTP 503');
  first.child.kill('SIGKILL');
  await first.ended;

  const refused = receiver.posts.length;
  receiver.answer = 204;
  const second = await serve();
  await receiver.received(refused + 1);
  expect((await cli('alerts')).stdout).toContain('#1 failure: engine cannot be fetched');
  renameSync(`${repos.engine.dir}-moved`, repos.engine.dir);
  await receiver.received(refused + 2);
  expect((await cli('sync')).status).toBe(0);
  const alerts: Alert[] = JSON.parse((await cli('alerts', '--json')).stdout);
  second.child.kill('SIGTERM');
  await second.ended;

  const accepted = receiver.posts.slice(refused);
  expect(
    accepted.map(({ body, headers }) => new Webhook(SIGNING_SECRET).verify(body, headers)),
  ).toMatchObject([
    { type: 'alert.fired', data: { id: 1, rule: 'fetch_failing', repo: 'engine' } },
    { type: 'alert.resolved', data: { id: 1 } },
  ]);
  expect(accepted[0]!.headers['webhook-id']).toBe(receiver.posts[0]!.headers['webhook-id']);
  expect(alerts).toMatchObject([{ state: 'resolved' }]);

  const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const written = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join();
  for (const secret of ['T0KEN', SIGNING_SECRET.slice(6)])
    expect(written + first.output.stderr + second.output.stderr).not.toContain(secret);
});

test('with no engine, a missing variable stops only serve and the test, which can then be sent again', async () => {
  const receiver = await listen();
  vi.stubEnv('HOOK_URL', receiver.url).stubEnv('HOOK_SECRET', undefined);
  const { cli } = createWorkspace(['engine'], SETTINGS);
  const missing = expect.stringContaining('secret_env: HOOK_SECRET is not set');
  expect(await cli('serve')).toMatchObject({ status: 2, stderr: missing });
  expect(await cli('status')).toMatchObject({ status: 0 });
  const failed = await cli('alerts', 'test');
  expect(failed).toMatchObject({ status: 1, stdout: missing });

  vi.stubEnv('HOOK_SECRET', SIGNING_SECRET);
  const [, delivery] = /(\d+) +\$HOOK_URL +test +dead/.exec(failed.stdout)!;
  expect(await cli('alerts', 'resend', delivery!)).toMatchObject({ status: 0 });
  expect(receiver.posts.map(({ json }) => json.type)).toEqual(['alert.test']);
});

// On Linux, SSL_CERT_FILE stands for the system's authorities.
test.each(['NODE_EXTRA_CA_CERTS', ...(process.platform === 'linux' ? ['SSL_CERT_FILE'] : [])])(
  'over HTTPS, an endpoint whose certificate is in %s gets the signed test',
  async (variable) => {
    const certificate = createCertificate(temporaryFolder());
    const receiver = await listen(204, certificate);
    vi.stubEnv('HOOK_URL', receiver.url).stubEnv('HOOK_SECRET', SIGNING_SECRET);
    vi.stubEnv(variable, certificate.file);
    expect(await createWorkspace([], SETTINGS).cli('alerts', 'test')).toMatchObject({ status: 0 });
    expect(
      receiver.posts.map(({ body, headers }) => new Webhook(SIGNING_SECRET).verify(body, headers)),
    ).toMatchObject([{ type: 'alert.test' }]);
  },
);

test('serve ends at SIGTERM while a proxy stalls after CONNECT', async () => {
  const receiver = await listen(204, createCertificate(temporaryFolder()));
  const { stalled } = await useProxy('stalls after CONNECT');
  vi.stubEnv('HOOK_URL', receiver.url).stubEnv('HOOK_SECRET', SIGNING_SECRET);
  const { serve, spawnCli } = createWorkspace([], SETTINGS);
  const server = await serve();
  spawnCli('alerts', 'test');
  await stalled;
  server.child.kill('SIGTERM');
  expect((await server.ended).status).toBe(0);
});

test('work that verbs scheduled with no engine is done by the next one', async () => {
  const { cli, start } = createWorkspace(['engine']);
  await cli('repopulate', '--at', 'in 1s');
  await cli('pause', '--for', '2s');
  const { request, until } = await start();
  await until((ledger) => ledger.chain.hold === null);
  const done = async (): Promise<ScheduledJob['kind'][]> =>
    (await request('schedule.list', {})).flatMap((job) => (job.state === 'done' ? job.kind : [])).sort();
  await expect.poll(done).toEqual(['repopulate', 'resume']);
  expect(await request('jobs.list', { kind: 'repopulate' })).toHaveLength(1);
});

test('a test says that the edit which adds a webhook is not in force', async () => {
  const { write, start, cli } = createWorkspace([]);
  await start();
  write([], SETTINGS);
  expect((await cli('alerts test')).stderr).toMatch(
    /^error: .*HOOK_URL is not set.* in it\. The last good version of the file stays in force/,
  );
});
