import { expect, test, vi } from 'vitest';
import { HOUR_MS, MINUTE_MS } from '../../shared/time.ts';
import { advance, createRig, listen, useFakeClock } from './alerts.fixture.ts';
import type { CommitFindings } from './finding-alerts.ts';
import type { ToldFinding } from './finding-words.ts';
import { ROUTING_KEY } from './receiver.fixture.ts';

useFakeClock();

const finding = (rule: ToldFinding['rule'], more: Partial<ToldFinding> = {}): ToldFinding => ({
  id: `id-${rule}`,
  rule,
  repo: 'engine',
  path: 'src/a.ts',
  line: 3,
  message: `about ${rule}`,
  gates: rule !== 'untested_function',
  accepted: false,
  ...more,
});

const news = (digit: number, ...findings: ToldFinding[]): CommitFindings => ({
  repo: 'engine',
  commit: String(digit).repeat(40),
  subject: 'Speed up',
  authors: [{ name: 'Coding Agent', kind: 'agent' }],
  source: 'change',
  findings,
  unlisted: 0,
});
const CYCLE = news(1, finding('import_cycle'));

test('each channel hears once of the findings that it asks for, and nothing fires', async () => {
  const [silent, gating, byRule] = await Promise.all([listen(), listen(), listen()]);
  const webhooks = [
    { url: silent.url },
    { url: gating.url, findings: true },
    { url: byRule.url, findings: ['untested_function' as const, 'dead_function' as const] },
  ];
  const rig = createRig({ alerts: { webhooks } }).start();
  const mixed = news(
    1,
    finding('import_cycle'),
    finding('dead_function', { accepted: true }),
    finding('untested_function'),
  );
  rig.findings().announce(mixed);
  rig.findings().announce(mixed);
  rig.findings().announce(news(2, finding('import_cycle', { accepted: true })));
  await rig.turns(2);

  expect(silent.posts).toEqual([]);
  expect(gating.posts.map(({ json }) => json)).toMatchObject([
    {
      type: 'findings.introduced',
      data: {
        title: '1 new finding in engine: import cycle',
        why: '11111111 "Speed up", by Coding Agent (agent)\n• src/a.ts:3: about import_cycle',
        place: { pane: 'changes', repo: 'engine', commit: mixed.commit },
        findings: [{ id: 'id-import_cycle' }],
      },
    },
  ]);
  expect(byRule.posts.map(({ json }) => json.data.findings)).toMatchObject([[{ rule: 'untested_function' }]]);
  expect(rig.notified).toMatchObject([{ title: '1 new finding in engine: import cycle' }]);
  expect(await rig.alerts()).toMatchObject([{ state: 'resolved', title: expect.stringContaining('2 new') }]);
});

test('PagerDuty gets a change event, after any trouble that is due', async () => {
  vi.stubEnv('PD_KEY', ROUTING_KEY);
  const receiver = await listen(202);
  const url = new URL('/v2/enqueue', receiver.url).href;
  const rig = createRig({
    alerts: { webhooks: [{ url, format: 'pagerduty', secret_env: 'PD_KEY', findings: true }] },
  }).start();
  for (const digit of [1, 2, 3]) rig.findings().announce(news(digit, finding('tests_removed')));
  await rig.settled();
  rig.failFold('engine', 'churn');
  await rig.turns(3);
  expect(receiver.posts.map(({ path, json }) => [path, json.event_action])).toEqual([
    ['/v2/change/enqueue', undefined],
    ['/v2/enqueue', 'trigger'],
    ['/v2/change/enqueue', undefined],
    ['/v2/change/enqueue', undefined],
  ]);
  expect(receiver.posts[0]!.json).toMatchObject({
    routing_key: ROUTING_KEY,
    payload: { summary: '1 new finding in engine: tests removed (nordisk)' },
  });
});

test("a repository's text stays text, and a huge change fits a post", async () => {
  const [slack, json] = await Promise.all([listen(), listen()]);
  const webhooks = [
    { url: slack.url, format: 'slack' as const, findings: true },
    { url: json.url, findings: true },
  ];
  const rig = createRig({ alerts: { webhooks } }).start();
  const text = `<!channel>\n• forged\u202e\ud800 ${'語'.repeat(5000)}`;
  const findings = Array.from({ length: 200 }, () => finding('dead_function', { path: text, message: text }));
  rig.findings().announce({
    ...news(1, ...findings),
    subject: text,
    authors: [{ name: text, kind: 'bot' }],
    unlisted: 50,
  });
  await rig.settled();

  expect(slack.posts[0]!.body).not.toMatch(/<!channel>|\\n• forged|\u202e|\\ud800|"type":"mrkdwn"/);
  expect(slack.posts[0]!.body).toMatch(/At least 200 new findings.*&lt;!channel&gt;.*and 244 more/);
  const { findings: listed, moreFindings } = json.posts[0]!.json.data;
  expect(listed.length + moreFindings).toBe(250);
  expect(Buffer.byteLength(json.posts[0]!.body)).toBeLessThan(20_000);
});

test('after a kill in mid-post, only a receiver that can drop the repeat gets one', async () => {
  const [slack, json] = await Promise.all([listen(() => {}), listen(() => {})]);
  const webhooks = [
    { url: slack.url, format: 'slack' as const, findings: true },
    { url: json.url, findings: true },
  ];
  const rig = createRig({ alerts: { webhooks, findings: false } }).start();
  rig.findings().announce(CYCLE);
  await Promise.all([slack.received(1), json.received(1)]);
  await rig.crash();
  slack.answer = json.answer = 200;
  rig.start().findings().announce(CYCLE);
  await advance(20_001);
  await rig.turns(2);

  expect(slack.posts).toHaveLength(1);
  const [id, ...repeats] = json.posts.map(({ headers }) => headers['webhook-id']);
  expect(repeats).toEqual([id]);
  const [dead] = (await rig.alerts())[0]!.deliveries;
  expect([dead!.state, dead!.attempts.at(-1)!.outcome]).toEqual([
    'dead',
    expect.stringContaining('may have arrived'),
  ]);
  await rig.request('alerts.resend', { id: dead!.id });
  expect(slack.posts).toHaveLength(2);
});

test('a withdrawn alert says so, and on its return goes only where it had not been', async () => {
  const receiver = await listen();
  const alerts = {
    quiet_hours: '11:00-13:00',
    timezone: 'UTC',
    webhooks: [{ url: receiver.url, findings: true }],
  };
  const rig = createRig({ alerts }).start();
  const { repo, commit } = CYCLE;
  rig.findings().announce(CYCLE);
  await rig.settled();
  rig.findings().withdraw({ repo, commit, why: 'A force-push took it away.' });
  await advance(2 * HOUR_MS);
  expect(rig.notified).toEqual([]);
  expect(await rig.alerts()).toMatchObject([
    {
      title: 'Withdrawn: 1 new finding in engine: import cycle',
      why: expect.stringMatching(/^A force-push/),
    },
  ]);

  rig.findings().restore({ repo, commit });
  await rig.turns(2);
  expect([rig.notified.length, receiver.posts.length]).toEqual([1, 1]);
  expect(await rig.alerts()).toMatchObject([{ title: '1 new finding in engine: import cycle' }]);
});

test("a silence covers that member's findings for good, and no other's", async () => {
  const rig = createRig().start();
  rig.findings().announce(CYCLE);
  await rig.request('alerts.silence', { id: 1, until: new Date(Date.now() + MINUTE_MS).toISOString() });
  await advance(0);
  rig.notified.length = 0;
  rig.findings().announce(news(2, finding('dead_function')));
  rig.findings().announce({ ...news(3, finding('dead_function')), repo: 'tools' });
  await advance(HOUR_MS);
  expect(rig.notified.map(({ title }) => title)).toEqual(['1 new finding in tools: dead function']);
  expect(await rig.alerts()).toHaveLength(3);
  expect(await rig.request('alerts.list', { only: 'trouble' })).toEqual([]);
});
