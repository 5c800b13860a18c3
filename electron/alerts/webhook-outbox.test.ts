import { Readable } from 'node:stream';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test, vi } from 'vitest';
import { sampleCell } from '../../shared/ledger.fixture.ts';
import { HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { advance, BOOT, createRig, listen, type Rig, useFakeClock } from './alerts.fixture.ts';
import { POST_TIMEOUT_MS } from './post-webhook.ts';
import { ROUTING_KEY, SIGNING_SECRET } from './receiver.fixture.ts';
import { GONE } from './webhook-outbox.ts';

useFakeClock();

/** A failed fold, on its way to one endpoint. */
async function fire(answer?: Parameters<typeof listen>[0], settings = {}, reason?: string) {
  const receiver = await listen(answer);
  const rig = createRig({ alerts: { webhooks: [{ url: receiver.url, ...settings }] } }).start();
  rig.failFold('engine', 'churn', reason);
  await rig.settled();
  return { receiver, rig };
}

async function pass(rig: Rig, ...stepsMs: number[]) {
  for (const stepMs of stepsMs) {
    await advance(stepMs);
    await rig.settled();
  }
}

const posted = async (rig: Rig) => (await rig.alerts())[0]!.deliveries.filter(({ to }) => to !== 'Desktop');

describe('formats', () => {
  test('json is signed afresh at each attempt, under one id and with one body', async () => {
    vi.stubEnv('HOOK_SECRET', `${SIGNING_SECRET}\n`);
    const { receiver, rig } = await fire(503, { secret_env: 'HOOK_SECRET' }, 'Ångström 🧵');
    await pass(rig, 1000);
    const [first, second] = receiver.posts;
    for (const { body, headers } of receiver.posts) {
      expect(new Webhook(SIGNING_SECRET).verify(body, headers)).toMatchObject({
        type: 'alert.fired',
        timestamp: toIso(BOOT),
        data: { workspace: 'nordisk', rule: 'fold_failed', repo: 'engine', why: 'Ångström 🧵' },
      });
    }
    expect(second!.headers['webhook-id']).toBe(first!.headers['webhook-id']);
    expect(first!.headers['webhook-id']).toMatch(/^msg_\w+$/);
    expect(second!.headers['webhook-timestamp']).toBe(String(BOOT / 1000 + 1));
  });

  test('json stays under 20 kB whatever the error', async () => {
    const { receiver } = await fire(200, {}, '\u0001'.repeat(1e6));
    expect(Buffer.byteLength(receiver.posts[0]!.body)).toBeLessThan(20_000);
  });

  test('slack gets plain text, escaped and within its limits', async () => {
    const { receiver } = await fire(200, { format: 'slack' }, `<!channel> *a* ${'&'.repeat(5000)}`);
    const { body, json } = receiver.posts[0]!;
    expect(body).not.toMatch(/[<>]|"type":"mrkdwn"/);
    expect(json.text).toBe('churn of engine failed to fold (nordisk)');
    expect(json.blocks[1].text.text).toMatch(/^Why: &lt;!channel&gt; \*a\* (&amp;)+…$/);
    expect(json.blocks[1].text.text.length).toBeLessThanOrEqual(3000);
  });

  test("slack's header holds 150 characters at most", async () => {
    const receiver = await listen();
    const rig = createRig({ alerts: { webhooks: [{ url: receiver.url, format: 'slack' }] } }).start();
    rig.setCells('engine', 'churn', { state: 'failed', name: '&'.repeat(100) });
    await rig.settled();
    expect(receiver.posts[0]!.json.blocks[0]).toMatchObject({
      type: 'header',
      text: { text: `${'&amp;'.repeat(29)}…` },
    });
  });

  test('pagerduty gets trigger, acknowledge and resolve under one dedup key, and the next alert a new one', async () => {
    vi.stubEnv('PAGER_KEY', ROUTING_KEY);
    const { receiver, rig } = await fire(202, { format: 'pagerduty', secret_env: 'PAGER_KEY' });
    await rig.request('alerts.acknowledge', { id: 1 });
    rig.fold('engine');
    await rig.settled();
    rig.failFold('engine', 'churn');
    await rig.turns(3);
    const [trigger, acknowledge, resolve, next] = receiver.posts.map(({ json }) => json);
    expect(trigger).toMatchObject({
      routing_key: ROUTING_KEY,
      event_action: 'trigger',
      payload: {
        summary: 'churn of engine failed to fold (nordisk)',
        severity: 'error',
        source: expect.any(String),
      },
    });
    const shared = { routing_key: ROUTING_KEY, dedup_key: trigger.dedup_key };
    expect(acknowledge).toEqual({ ...shared, event_action: 'acknowledge' });
    expect(resolve).toEqual({ ...shared, event_action: 'resolve' });
    expect(next.dedup_key).not.toBe(trigger.dedup_key);
  });
});

describe('answers', () => {
  test.each([
    ...[307, 400, 401, 404, 429, 503].map((status) => [status, 'json'] as const),
    ...[407, 408, 429, 500].map((status) => [status, 'slack'] as const),
  ])('%i is retried from 1 s, doubling, for %s', async (status, format) => {
    const { receiver, rig } = await fire(status, { format });
    await pass(rig, 999, 1, 1999, 1, 3999, 1);
    expect(receiver.posts.map(({ at }) => at - BOOT)).toEqual([0, 1000, 3000, 7000]);
  });

  test.each([
    [400, 'invalid_payload', 'HTTP 400 Bad Request: invalid_payload'],
    [404, 'channel_not_found', 'HTTP 404 Not Found: channel_not_found'],
    [410, 'channel_is_archived', 'HTTP 410 Gone: channel_is_archived'],
    [400, '\u001b[2Jbad\r\nevent', 'HTTP 400 Bad Request: [2Jbad event'],
  ])('%i is final for slack, and its explanation is kept', async (status, reply, outcome) => {
    const { rig } = await fire((response) => response.writeHead(status).end(reply), { format: 'slack' });
    expect(await posted(rig)).toMatchObject([{ state: 'dead', attempts: [{ ok: false, outcome }] }]);
  });

  test.each([
    ['30', 30_000],
    [new Date(BOOT + 45_000).toUTCString(), 45_000],
    ['0', 1000],
    ['soon', 1000],
    ['9'.repeat(400), HOUR_MS],
  ])('Retry-After is honoured, for an hour at most (%#)', async (header, waitMs) => {
    const { receiver, rig } = await fire((response) =>
      response.writeHead(429, { 'retry-after': header }).end(),
    );
    await pass(rig, waitMs - 1, 1);
    expect(receiver.posts.map(({ at }) => at - BOOT)).toEqual([0, waitMs]);
  });

  test('Retry-After also holds back the other rows of that endpoint', async () => {
    const receiver = await listen((response) => response.writeHead(429, { 'retry-after': '30' }).end());
    const rig = createRig({ alerts: { webhooks: [{ url: receiver.url }] } }).start();
    rig.failFold('engine', 'churn');
    rig.failFold('tools', 'churn');
    await pass(rig, 0, 29_999);
    receiver.answer = 200;
    rig.failFold('tools', 'hotspots');
    await pass(rig, 0, 1, 1000, 1000);
    expect(receiver.posts.map(({ at }) => at - BOOT)).toEqual([0, 30_000, 31_000, 32_000]);
  });

  test.each([
    ['nothing', ''],
    ['something other than HTTP', 'SSH-2.0-OpenSSH_9.6\r\n'],
    [
      'a change of protocol',
      'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n',
    ],
    ['half an error', 'HTTP/1.1 500 Oops\r\nContent-Length: 100\r\n\r\nhalf'],
  ])('a connection that ends after %s is retried', async (_, bytes) => {
    const { rig } = await fire((response) => response.socket!.end(bytes));
    expect(await posted(rig)).toMatchObject([{ state: 'pending', dueAt: toIso(BOOT + 1000) }]);
  });

  test('a redirect is not followed', async () => {
    const elsewhere = await listen();
    const { rig } = await fire((response) => response.writeHead(307, { location: elsewhere.url }).end());
    expect((await posted(rig))[0]!.attempts[0]!.outcome).toContain('redirects are not followed');
    expect(elsewhere.posts).toEqual([]);
  });

  test.each([
    [200, 'done'],
    [500, 'pending'],
  ])('an endless body after %i is not read to its end', async (status, state) => {
    const { rig } = await fire((response) => {
      const endless = new Readable({ read: () => endless.push('x'.repeat(65_536)) });
      endless.pipe(response.writeHead(status));
    });
    const [delivery] = await posted(rig);
    expect(delivery!.state).toBe(state);
    expect(delivery!.attempts[0]!.outcome.length).toBeLessThan(250);
  });

  test('an endpoint that is down is tried for twelve hours', async () => {
    const receiver = await listen();
    await receiver.close();
    const rig = createRig({ alerts: { webhooks: [{ url: receiver.url }] } }).start();
    rig.failFold('engine', 'churn');
    await rig.settled();
    for (let [row] = await posted(rig); row!.state !== 'dead'; [row] = await posted(rig)) {
      expect(row!.attempts.at(-1)!.outcome).toBe('The connection was refused (ECONNREFUSED)');
      await pass(rig, Date.parse(row!.dueAt) - Date.now());
    }
    expect(Math.floor((Date.now() - BOOT) / HOUR_MS)).toBe(12);
  });

  test('a slow endpoint times out and is retried, and delays no other', async () => {
    const [slow, quick] = [await listen(() => {}), await listen()];
    const rig = createRig({ alerts: { webhooks: [{ url: slow.url }, { url: quick.url }] } }).start();
    rig.failFold('engine', 'churn');
    await rig.settled(1);
    await slow.received(1);
    rig.fold('engine');
    await rig.turns(1, 1);
    expect(quick.posts.map(({ at, json }) => [at, json.type])).toEqual([
      [BOOT, 'alert.fired'],
      [BOOT + 1000, 'alert.resolved'],
    ]);
    slow.answer = 200;
    await pass(rig, POST_TIMEOUT_MS - 1000, 1000, 1000);
    expect(slow.posts.map(({ at }) => at - BOOT)).toEqual([0, 16_000, 17_000]);
    expect((await posted(rig))[0]!.attempts[0]!.outcome).toBe('No answer within 15 s');
  });
});

describe('a burst of 60 alerts', () => {
  async function burst(format: 'json' | 'slack') {
    const receiver = await listen();
    const rig = createRig({ alerts: { webhooks: [{ url: receiver.url, format }] } }).start();
    const failed = { state: 'failed', reason: '<!channel>'.repeat(500) } as const;
    const cells = Array.from({ length: 60 }, (_, index) => sampleCell('engine', `lens${index}`, failed));
    rig.change({ cells });
    return { receiver, rig, cells };
  }

  test('is posted one a second', async () => {
    const { receiver, rig } = await burst('json');
    await rig.turns(59);
    expect(receiver.posts.map(({ at }) => (at - BOOT) / 1000)).toEqual([...Array(60).keys()]);
  });

  test('is one Slack message that names each, and its resolves are another', async () => {
    const { receiver, rig, cells } = await burst('slack');
    await rig.settled();
    rig.fold('engine');
    await rig.turns(2);
    expect(receiver.posts.map(({ at, json }) => [at - BOOT, json.text])).toEqual([
      [0, '60 alerts in nordisk'],
      [1000, '60 alerts resolved in nordisk'],
    ]);
    const { body, json } = receiver.posts[0]!;
    for (const { name } of cells) expect(body).toContain(`${name} of engine failed to fold`);
    expect(body).not.toMatch(/[<>]/);
    for (const { text } of json.blocks) expect(text?.text.length ?? 0).toBeLessThanOrEqual(3000);
    expect(await rig.request('alerts.channels', {})).toMatchObject({ endpoints: [{ waiting: 0, dead: 0 }] });
  });
});

describe('an endpoint that answered 410', () => {
  async function gone() {
    const { receiver, rig } = await fire(410, { name: 'ops' });
    receiver.answer = 200;
    rig.failFold('tools', 'churn');
    await rig.turns();
    const problem = async () => (await rig.request('alerts.channels', {})).endpoints[0]!.problem;
    expect([receiver.posts.length, await problem(), await posted(rig)]).toMatchObject([
      1,
      GONE,
      [{ state: 'dead' }],
    ]);
    return { receiver, rig, problem };
  }

  test('gets nothing more, until a test arrives', async () => {
    const { receiver, rig, problem } = await gone();
    await rig.request('alerts.test', {});
    rig.failFold('tools', 'hotspots');
    await rig.turns();
    expect([receiver.posts.length, await problem()]).toEqual([3, null]);
  });

  test('is tried again at a new address', async () => {
    const { rig } = await gone();
    const corrected = await listen();
    rig.configure({ alerts: { webhooks: [{ name: 'ops', url: corrected.url }] } });
    rig.failFold('tools', 'hotspots');
    await rig.turns();
    expect(corrected.posts).toHaveLength(1);
  });
});

describe('a resolve never overtakes its firing', () => {
  test('that waits for a retry', async () => {
    const { receiver, rig } = await fire(503);
    // A second failure, so that the firing waits longer than the endpoint's pace holds the resolve.
    await rig.turns(1);
    receiver.answer = 200;
    rig.fold('engine');
    await rig.settled();
    expect((await posted(rig))[1]).toMatchObject({ state: 'pending', heldBy: 'earlier delivery' });
    await rig.turns(3);
    expect(receiver.posts.map(({ json }) => json.type)).toEqual([
      'alert.fired',
      'alert.fired',
      'alert.fired',
      'alert.resolved',
    ]);
  });

  test('that is dead, and sending either again sends both in order', async () => {
    const { receiver, rig } = await fire(410);
    receiver.answer = 200;
    rig.fold('engine');
    await rig.turns();
    const [firing, resolve] = await posted(rig);
    expect([firing!.state, resolve!.state, receiver.posts.length]).toEqual(['dead', 'dead', 1]);
    expect(await rig.request('alerts.list', { only: 'dead' })).toHaveLength(1);
    expect(resolve!.attempts[0]!.outcome).toBe('Not sent, because its firing did not arrive');
    const verdict = rig.request('alerts.resend', { id: resolve!.id });
    await rig.turns();
    await verdict;
    expect(receiver.posts.slice(1).map(({ headers }) => headers['webhook-id'])).toEqual([
      firing!.messageId,
      resolve!.messageId,
    ]);
    await expect(rig.request('alerts.resend', { id: firing!.id })).rejects.toThrow('is not dead');
  });
});

describe('edits of the workspace file', () => {
  test('a named endpoint keeps its rows when its address is corrected', async () => {
    const { rig } = await fire(503, { name: 'ops' });
    const corrected = await listen();
    rig.configure({ alerts: { webhooks: [{ name: 'ops', url: corrected.url }] } });
    await pass(rig, 1000);
    expect(corrected.posts).toHaveLength(1);
  });

  test("a removed endpoint's rows die, and never go to the one that took its place", async () => {
    const { rig } = await fire(503);
    const other = await listen();
    rig.configure({ alerts: { webhooks: [{ url: other.url }] } });
    await pass(rig, 1000, MINUTE_MS);
    expect(other.posts).toEqual([]);
    expect((await posted(rig))[0]!.attempts[1]!.outcome).toMatch('no longer in the workspace file');
  });
});

test('no secret and no address is stored, logged or shown, even when the endpoint echoes them', async () => {
  const echo = await listen((response, { path, body, headers }) =>
    response.writeHead(400).end(`Cannot POST ${headers.host}${path} ${body}`),
  );
  const down = await listen();
  await down.close();
  vi.stubEnv('ECHO_URL', echo.url).stubEnv('DOWN_URL', down.url);
  vi.stubEnv('PAGER_KEY', ROUTING_KEY).stubEnv('HOOK_SECRET', SIGNING_SECRET);
  const webhooks = [
    { url_env: 'ECHO_URL', format: 'pagerduty', secret_env: 'PAGER_KEY' } as const,
    { url_env: 'DOWN_URL', secret_env: 'HOOK_SECRET' },
  ];
  const rig = createRig({ alerts: { webhooks } }).start();
  rig.failFold('engine', 'churn');
  await rig.settled();
  const shown = JSON.stringify([await rig.alerts(), await rig.request('alerts.channels', {})]);
  expect(shown).toContain('Cannot POST [hidden]');
  const everything = [shown, ...rig.log, rig.core.control.serialize().toString('latin1')].join();
  for (const secret of ['T0KEN', '127.0.0.1', ROUTING_KEY, SIGNING_SECRET.slice(6)])
    expect(everything).not.toContain(secret);
});
