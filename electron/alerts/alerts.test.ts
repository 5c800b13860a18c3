import { describe, expect, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { advance, BOOT, createRig, listen, type Rig, useFakeClock } from './alerts.fixture.ts';
import { ROUTING_KEY } from './receiver.fixture.ts';

useFakeClock();

const LAG_MS = 5 * MINUTE_MS;
const sinceBoot = (time: string | null) => (time === null ? null : Date.parse(time) - BOOT);
/** Each alert's rule and when it fired and resolved, oldest first. */
const history = async (rig: Rig) =>
  (await rig.alerts())
    .sort((a, b) => a.id - b.id)
    .map(({ rule, firedAt, resolvedAt }) => [rule, sinceBoot(firedAt), sinceBoot(resolvedAt)]);

describe('a stale member', () => {
  test('fires one alert, 1 ms past target_lag, and resolves once', async () => {
    const rig = createRig().start();
    await advance(1000);
    rig.goStale('engine');
    await advance(HOUR_MS);
    expect(await rig.alerts()).toMatchObject([
      {
        title: 'engine has been stale for more than 5 min',
        since: toIso(BOOT + 1000),
        why: 'git_heat has waited longest: commits moved',
        place: { pane: 'ledger', repo: 'engine', name: 'git_heat' },
      },
    ]);
    rig.fold('engine');
    await advance(HOUR_MS);
    expect(await history(rig)).toEqual([['member_stale', 1000 + LAG_MS + 1, 1000 + HOUR_MS]]);
    expect(rig.notified.map(({ title }) => title.split(' ')[0])).toEqual(['engine', 'Resolved:']);
  });

  test('resolves when it is back within the target, although pushes keep it from being current', async () => {
    const rig = createRig().start();
    rig.goStale('engine', 'churn');
    await advance(HOUR_MS);
    rig.goStale('engine', 'hotspots');
    rig.fold('engine', 'churn');
    await advance(0);
    expect(await history(rig)).toEqual([['member_stale', LAG_MS + 1, HOUR_MS]]);
  });

  test('follows an edit of target_lag', async () => {
    const rig = createRig().start();
    rig.goStale('engine');
    await advance(1000);
    rig.configure({}, 20_000);
    await advance(MINUTE_MS);
    expect(await history(rig)).toEqual([['member_stale', 20_001, null]]);
  });

  test('gets a minute to catch up after the engine was off', async () => {
    const rig = createRig();
    rig.goStale('engine', null, BOOT - DAY_MS);
    rig.goStale('tools', null, BOOT - DAY_MS);
    rig.start();
    await advance(30_000);
    rig.fold('engine');
    await advance(HOUR_MS);
    expect(await history(rig)).toEqual([['member_stale', MINUTE_MS, null]]);
  });
});

describe('a failing fetch', () => {
  test('fires after three polls, keeps its explanation true, and is the only alert for that member', async () => {
    const rig = createRig().start();
    rig.goStale('engine');
    rig.setError('engine', 'Could not resolve host');
    await advance(HOUR_MS);
    rig.setError('engine', 'Permission denied');
    await advance(0);
    expect(await rig.alerts()).toMatchObject([{ why: 'Permission denied', remedy: 'Check the address.' }]);
    rig.setError('engine', null);
    await advance(10_000);
    rig.fold('engine');
    await advance(HOUR_MS);
    expect(await history(rig)).toEqual([['fetch_failing', 3 * MINUTE_MS, HOUR_MS]]);
  });

  test('that mends sooner raises nothing', async () => {
    const rig = createRig().start();
    rig.setError('engine', 'Connection reset');
    await advance(2 * MINUTE_MS);
    rig.setError('engine', null);
    await advance(HOUR_MS);
    expect(await history(rig)).toEqual([]);
  });

  test('that an earlier engine saw once raises nothing if the first poll mends it', async () => {
    const rig = createRig();
    rig.setError('engine', 'Connection reset');
    await advance(DAY_MS);
    rig.start();
    await advance(5000);
    rig.setError('engine', null);
    await advance(HOUR_MS);
    expect(await history(rig)).toEqual([]);
  });

  test('resolves when the member is removed', async () => {
    const rig = createRig().start();
    rig.setError('engine', 'Repository not found');
    await advance(HOUR_MS);
    rig.change({ members: [], cells: [] });
    await advance(0);
    expect(await history(rig)).toEqual([['fetch_failing', 3 * MINUTE_MS, HOUR_MS]]);
  });
});

test('a failed fold fires at once and resolves only when it has been folded, not when Retry is pressed', async () => {
  const rig = createRig().start();
  rig.failFold('engine', 'git_heat');
  rig.goStale('engine', 'churn');
  await advance(HOUR_MS);
  rig.goStale('engine', 'git_heat');
  await advance(1000);
  rig.failFold('engine', 'git_heat');
  await advance(1000);
  rig.fold('engine');
  await advance(HOUR_MS);
  expect(await history(rig)).toEqual([['fold_failed', 0, HOUR_MS + 2000]]);
});

test('a hold fires past target_lag, and only with work waiting', async () => {
  const rig = createRig().start();
  rig.pause(null);
  await advance(HOUR_MS);
  rig.hold(null);
  rig.hold(
    { state: 'exclusive', since: toIso(Date.now()), by: 'bench', command: 'cargo bench', jobId: 3 },
    16,
  );
  await advance(HOUR_MS);
  rig.hold(null);
  await advance(0);
  expect(await history(rig)).toEqual([['chain_held', HOUR_MS + LAG_MS + 1, 2 * HOUR_MS]]);
  expect((await rig.alerts())[0]!.why).toBe('bench holds the exclusive gate for: cargo bench');
});

describe('across a restart', () => {
  test('no alert fires twice or resolves falsely', async () => {
    const rig = createRig().start();
    rig.goStale('engine');
    rig.failFold('tools', 'churn');
    rig.setError('tools', 'Repository not found');
    rig.pause(null, 'disk swap', 3);
    await advance(HOUR_MS);
    const { chain } = rig.core.ledger();
    const before = await history(rig);
    expect(before).toHaveLength(4);
    rig.change({ chain: { ...chain, state: 'offline', hold: null, queued: 0 } });
    await advance(1000);
    await rig.crash();
    // A new engine's queue is empty at first, and it may date a cell's staleness from its own start.
    rig.hold(chain.hold, 0);
    rig.goStale('engine');
    rig.start();
    await advance(HOUR_MS);
    expect(await history(rig)).toEqual(before);
    expect(rig.notified).toHaveLength(3);
  });

  test('what mended meanwhile resolves, but not in a short-lived host, which also raises nothing', async () => {
    const rig = createRig().start();
    rig.failFold('engine', 'churn');
    await advance(1000);
    await rig.stop();
    rig.start({ longLived: false }).fold('engine');
    rig.failFold('tools', 'churn');
    await advance(1000);
    rig.fold('tools');
    await rig.stop();
    rig.start();
    await advance(0);
    expect(await history(rig)).toEqual([['fold_failed', 0, 2000]]);
  });
});

test('an alert and its outbox rows commit together or not at all', async () => {
  const receiver = await listen();
  const rig = createRig({ alerts: { webhooks: [{ url: receiver.url }] } }).start();
  rig.core.control.exec(`CREATE TRIGGER full BEFORE INSERT ON dispatches WHEN new.queue = 'webhooks'
    BEGIN SELECT raise(ABORT, 'database or disk is full'); END`);
  rig.failFold('engine', 'churn');
  await advance(500);
  expect([await rig.alerts(), rig.notified]).toEqual([[], []]);
  rig.core.control.exec('DROP TRIGGER full');
  await advance(500);
  await rig.settled();
  expect([receiver.posts.length, rig.notified.length]).toEqual([1, 1]);
});

describe('the operator', () => {
  test('acknowledges an alert, which drops its waiting notification', async () => {
    const rig = createRig({ alerts: { digest: '2m' } }).start();
    rig.failFold('engine', 'churn');
    await advance(1000);
    expect(await rig.request('alerts.acknowledge', { id: 1 })).toMatchObject({
      state: 'firing',
      acknowledged: { at: toIso(BOOT + 1000), by: 'oncall' },
    });
    await advance(HOUR_MS);
    expect(rig.notified).toEqual([]);
    await expect(rig.request('alerts.acknowledge', { id: 2 })).rejects.toThrow('There is no alert #2');
  });

  async function silenceFlapping() {
    const receiver = await listen();
    const rig = createRig({ alerts: { webhooks: [{ url: receiver.url }] } }).start();
    rig.failFold('engine', 'churn');
    await rig.settled();
    await rig.request('alerts.silence', { id: 1, until: toIso(BOOT + HOUR_MS) });
    for (let flap = 0; flap < 2; flap++) {
      rig.fold('engine');
      await rig.settled();
      rig.failFold('engine', 'churn');
      await rig.settled();
    }
    await rig.turns();
    return { rig, sent: () => receiver.posts.map(({ at, json }) => [at - BOOT, json.type, json.data.id]) };
  }

  test('silences a flapping alert: the first still resolves, and only one that outlasts the silence is sent', async () => {
    const { rig, sent } = await silenceFlapping();
    await advance(HOUR_MS - 1000);
    await rig.settled();
    expect(sent()).toEqual([
      [0, 'alert.fired', 1],
      [1000, 'alert.resolved', 1],
      [HOUR_MS, 'alert.fired', 3],
    ]);
    expect(rig.notified.map(({ at }) => at - BOOT)).toEqual([0, HOUR_MS]);
  });

  test('ends a silence early', async () => {
    const { rig, sent } = await silenceFlapping();
    await advance(1000);
    expect(await rig.request('alerts.silence', { id: 3, until: null })).toMatchObject({ silenced: null });
    await rig.settled();
    expect(sent().at(-1)).toEqual([2000, 'alert.fired', 3]);
  });
});

describe('a test alert', () => {
  test('passes quiet hours and the digest, reports each outcome, and leaves no incident open', async () => {
    vi.stubEnv('PAGER_KEY', ROUTING_KEY);
    const [good, bad, pager] = [await listen(204), await listen(403), await listen(202)];
    const webhooks = [
      { name: 'good', url: good.url },
      { name: 'bad', url: bad.url, format: 'slack' } as const,
      { name: 'unset', url_env: 'NORNIR_TEST_UNSET' },
      { name: 'pager', url: pager.url, format: 'pagerduty', secret_env: 'PAGER_KEY' } as const,
    ];
    const rig = createRig({
      alerts: { quiet_hours: '11:00-13:00', timezone: 'UTC', digest: '2m', webhooks },
    });
    const verdict = rig.start().request('alerts.test', {});
    await rig.turns();
    const { deliveries } = await verdict;
    expect(deliveries.map(({ to, state, attempts }) => `${to} ${state} ${attempts[0]!.outcome}`)).toEqual([
      expect.stringContaining('Desktop done Handed to 1 window'),
      'good done HTTP 204 No Content',
      'bad dead HTTP 403 Forbidden',
      expect.stringContaining('unset dead url_env: NORNIR_TEST_UNSET is not set'),
      'pager done HTTP 202 Accepted',
      'pager done HTTP 202 Accepted',
    ]);
    expect(good.posts[0]!.json.type).toBe('alert.test');
    expect(pager.posts.map(({ json }) => json.event_action)).toEqual(['trigger', 'resolve']);
    expect((await rig.request('alerts.channels', {})).endpoints.map(({ dead }) => dead)).toEqual([
      0, 1, 1, 0,
    ]);
  });

  test('is delivered by a short-lived host, which leaves the backlog alone', async () => {
    const receiver = await listen(503);
    const rig = createRig({ alerts: { webhooks: [{ url: receiver.url }] } }).start();
    rig.failFold('engine', 'churn');
    await rig.settled();
    await rig.stop();
    await advance(MINUTE_MS);
    receiver.answer = 200;
    await rig.start({ longLived: false }).request('alerts.test', {});
    expect(receiver.posts.map(({ json }) => json.type)).toEqual(['alert.fired', 'alert.test']);
  });
});
