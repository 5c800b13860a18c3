import { describe, expect, test, vi } from 'vitest';
import { HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { dispatchSettings } from '../workspace/on-call-settings.ts';
import { advance, BOOT, createRig, listen, useFakeClock } from './alerts.fixture.ts';
import { quietUntil } from './quiet-hours.ts';

useFakeClock();

const NIGHT = { quiet_hours: '22:00-07:00', timezone: 'Europe/Stockholm' };

describe('quiet hours', () => {
  test.each([
    ['just before the start', '22:00-07:00', '2026-01-15T21:59:59.999+01:00', null],
    ['at the start', '22:00-07:00', '2026-01-15T22:00+01:00', '2026-01-16T07:00+01:00'],
    ['after midnight', '22:00-07:00', '2026-01-16T00:00+01:00', '2026-01-16T07:00+01:00'],
    ['just before the end', '22:00-07:00', '2026-01-16T06:59:59.999+01:00', '2026-01-16T07:00+01:00'],
    ['at the end', '22:00-07:00', '2026-01-16T07:00+01:00', null],
    ['within one day', '12:00-13:30', '2026-01-16T12:10+01:00', '2026-01-16T13:30+01:00'],
    ['up to 24:00', '20:00-24:00', '2026-01-16T23:10+01:00', '2026-01-17T00:00+01:00'],
    ['in the short night', '22:00-07:00', '2026-03-28T23:00+01:00', '2026-03-29T07:00+02:00'],
    ['in the long night', '22:00-07:00', '2026-10-24T23:00+02:00', '2026-10-25T07:00+01:00'],
    ['in the repeated hour', '22:00-07:00', '2026-10-25T02:30+01:00', '2026-10-25T07:00+01:00'],
    ['ending at a skipped time', '22:00-02:30', '2026-03-28T23:00+01:00', '2026-03-29T03:00+02:00'],
    ['ending at a repeated time', '22:00-02:30', '2026-10-24T23:00+02:00', '2026-10-25T02:30+02:00'],
  ])('%s', (_, quiet_hours, at, end) => {
    const { alerts } = dispatchSettings.parse({ alerts: { quiet_hours } });
    expect(toIso(quietUntil(alerts.quiet_hours!, 'Europe/Stockholm', Date.parse(at)))).toBe(
      end && toIso(Date.parse(end)),
    );
  });

  test.each([
    ['across midnight', '2026-01-15T23:00+01:00', '2026-01-16T07:00+01:00'],
    ['across the start of summer time', '2026-03-28T23:00+01:00', '2026-03-29T07:00+02:00'],
    ['across its end', '2026-10-24T23:00+02:00', '2026-10-25T07:00+01:00'],
  ])('hold warnings %s, which then arrive as one', async (_, night, morning) => {
    vi.setSystemTime(Date.parse(night));
    const rig = createRig({ alerts: NIGHT }).start();
    rig.goStale('engine');
    await advance(HOUR_MS);
    rig.goStale('tools');
    await advance(HOUR_MS);
    expect((await rig.alerts())[0]!.deliveries).toMatchObject([
      { heldBy: 'quiet hours', dueAt: toIso(Date.parse(morning)) },
    ]);
    await advance(10 * HOUR_MS);
    expect(rig.notified).toMatchObject([{ at: Date.parse(morning), title: '2 alerts in nordisk' }]);
  });

  test('let failures and webhooks pass, and drop a warning that resolves before morning', async () => {
    vi.setSystemTime(Date.parse('2026-01-15T23:00+01:00'));
    const receiver = await listen();
    const rig = createRig({ alerts: { ...NIGHT, webhooks: [{ url: receiver.url }] } }).start();
    rig.goStale('engine');
    await advance(5 * MINUTE_MS + 1);
    rig.failFold('tools', 'churn');
    await rig.turns();
    rig.fold('engine');
    await rig.turns();
    await advance(10 * HOUR_MS);
    expect(rig.notified.map(({ title }) => title)).toEqual(['churn of tools failed to fold']);
    expect(receiver.posts.map(({ json }) => json.type)).toEqual([
      'alert.fired',
      'alert.fired',
      'alert.resolved',
    ]);
  });

  test('release what they hold when they are taken out of the file', async () => {
    vi.setSystemTime(Date.parse('2026-01-15T23:00+01:00'));
    const rig = createRig({ alerts: NIGHT }).start();
    rig.goStale('engine');
    await advance(HOUR_MS);
    rig.configure({});
    await advance(0);
    expect(rig.notified).toMatchObject([{ at: Date.now() }]);
  });
});

test('alerts within a digest window arrive as one at its close, and a later one opens another', async () => {
  const rig = createRig({ alerts: { digest: '2m' } }).start();
  rig.failFold('engine', 'churn');
  await advance(119_000);
  rig.failFold('tools', 'churn');
  await advance(2000);
  rig.failFold('tools', 'hotspots');
  await advance(HOUR_MS);
  expect(rig.notified).toMatchObject([
    {
      at: BOOT + 120_000,
      body: 'churn of engine failed to fold\nchurn of tools failed to fold',
      place: { pane: 'alerts' },
    },
    { at: BOOT + 241_000, place: { pane: 'ledger', repo: 'tools', name: 'hotspots' } },
  ]);
});

test('with no window a notification goes to the log', async () => {
  const rig = createRig();
  rig.core.windows = () => 0;
  rig.start().failFold('engine', 'churn');
  await advance(0);
  expect(rig.notified).toEqual([]);
  expect(rig.log.map((line) => JSON.parse(line))).toMatchObject([
    { msg: 'churn of engine failed to fold', alert: { why: 'out of memory' } },
  ]);
});

test('a notification that cannot be handed over is retried under the same id', async () => {
  const rig = createRig().start();
  rig.core.subscribe(({ name }) => {
    if (name === 'alerts.notify' && rig.notified.length < 3) throw new Error('The window is gone');
  });
  rig.failFold('engine', 'churn');
  await advance(MINUTE_MS);
  expect(rig.notified.map(({ at }) => at - BOOT)).toEqual([0, 1000, 3000]);
  expect(new Set(rig.notified.map(({ id }) => id)).size).toBe(1);
});

describe('windows that report', () => {
  async function notifyWindows(count: number) {
    const rig = createRig().start();
    const windows = Array.from({ length: count }, () => new AbortController());
    for (const { signal } of windows) await rig.request('alerts.willReport', {}, signal);
    rig.failFold('engine', 'churn');
    await advance(0);
    const report = async (window: number, problem: string | null) => {
      await rig.request('alerts.shown', { id: rig.notified[0]!.id, problem }, windows[window]!.signal);
      await advance(0);
    };
    return { rig, windows, report, delivery: async () => (await rig.alerts())[0]!.deliveries[0]! };
  }

  test('have it delivered only once one has shown it', async () => {
    const { report, delivery } = await notifyWindows(2);
    await report(0, 'The app is not signed');
    expect((await delivery()).state).toBe('claimed');
    await report(1, null);
    expect((await delivery()).state).toBe('done');
  });

  test('have it logged and tried again if none could', async () => {
    const { rig, windows, report, delivery } = await notifyWindows(2);
    windows[0]!.abort();
    await report(1, 'The app is not signed');
    expect(await delivery()).toMatchObject({
      state: 'pending',
      attempts: [{ ok: false, outcome: 'Not shown: The app is not signed' }],
    });
    expect(rig.log.join()).toContain('churn of engine failed to fold');
  });

  test('never have it delivered by saying nothing', async () => {
    const { delivery } = await notifyWindows(1);
    await advance(HOUR_MS);
    expect((await delivery()).state).toBe('dead');
  });
});
