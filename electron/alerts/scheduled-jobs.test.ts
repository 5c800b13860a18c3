import { describe, expect, test } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { advance, BOOT, createRig, elapsed, type Rig, useFakeClock } from './alerts.fixture.ts';

useFakeClock();

const jobsOf = async (rig: Rig, kind: string) =>
  (await rig.request('schedule.list', {})).filter((job) => job.kind === kind);

describe('snapshots', () => {
  function scheduleSnapshots(settings: Parameters<typeof createRig>[0], failures = 0) {
    const taken: [number, string | null][] = [];
    const takeSnapshot = async (folder: string | null) => {
      if (taken.push([elapsed(), folder]) <= failures) throw new Error('The disk is full');
    };
    return {
      taken,
      times: () => taken.map(([at]) => at),
      rig: createRig(settings, { takeSnapshot }).start(),
    };
  }
  const HOURLY = { alerts: { timezone: 'UTC' }, snapshots: { schedule: '0 * * * *' } };

  test('are taken on the cron line, in the zone and the folder of the workspace file', async () => {
    const { taken } = scheduleSnapshots({
      alerts: { timezone: 'Asia/Kolkata' },
      snapshots: { schedule: '0 * * * *', folder: '/team/snapshots' },
    });
    await advance(2 * HOUR_MS);
    expect(taken).toEqual([
      [30 * MINUTE_MS, '/team/snapshots'],
      [90 * MINUTE_MS, '/team/snapshots'],
    ]);
  });

  test('missed while no engine ran are made up for once', async () => {
    const { times, rig } = scheduleSnapshots(HOURLY);
    await rig.stop();
    await advance(5.5 * HOUR_MS);
    rig.start();
    await advance(HOUR_MS);
    expect(times()).toEqual([5.5 * HOUR_MS, 6 * HOUR_MS]);
  });

  test('follow an edit of the schedule, and its removal', async () => {
    const { times, rig } = scheduleSnapshots(HOURLY);
    rig.configure({ ...HOURLY, snapshots: { schedule: '20 * * * *' } });
    await advance(70 * MINUTE_MS);
    rig.configure({});
    await advance(DAY_MS);
    expect(times()).toEqual([20 * MINUTE_MS]);
  });

  test('skip one run when cancelled, across a restart too', async () => {
    const { times, rig } = scheduleSnapshots(HOURLY);
    await rig.request('schedule.cancel', { id: (await jobsOf(rig, 'snapshot'))[0]!.id });
    await rig.stop();
    rig.start();
    await advance(3 * HOUR_MS);
    expect(times()).toEqual([2 * HOUR_MS, 3 * HOUR_MS]);
  });

  test('that keep failing leave a dead row, which stops no later run and can be run again', async () => {
    const { times, rig } = scheduleSnapshots(HOURLY, 6);
    await advance(2 * HOUR_MS);
    expect(times().map((at) => at - HOUR_MS)).toEqual([0, 1000, 3000, 7000, 15_000, 31_000, HOUR_MS]);
    const dead = (await jobsOf(rig, 'snapshot')).find((job) => job.state === 'dead')!;
    expect(dead.attempts[5]!.outcome).toBe('The disk is full');
    await rig.request('schedule.retry', { id: dead.id });
    await advance(0);
    expect(times()).toHaveLength(8);
    expect((await jobsOf(rig, 'snapshot')).map((job) => job.state)).toEqual(['pending', 'done']);
  });
});

describe('pruning', () => {
  test('calls each pruner in bounded batches until it has no more', async () => {
    const calls: [string, number, number][] = [];
    const prunerOf = (name: string, rows: number) => (beforeMs: number, limit: number) => {
      const count = Math.min(rows, limit);
      rows -= count;
      calls.push([name, beforeMs, count]);
      return count;
    };
    const rig = createRig({}, { pruners: [prunerOf('jobs', 1000), prunerOf('history', 3)] }).start();
    await advance(HOUR_MS);
    await rig.settled();
    const beforeMs = BOOT + HOUR_MS - 30 * DAY_MS;
    expect(calls).toEqual([
      ['jobs', beforeMs, 500],
      ['history', beforeMs, 3],
      ['jobs', beforeMs, 500],
      ['jobs', beforeMs, 0],
    ]);
    expect((await jobsOf(rig, 'prune'))[1]!.attempts[0]!.outcome).toBe('Pruned 1,003 rows');
  });

  test('takes old resolved alerts with their deliveries, and leaves firing ones', async () => {
    const rig = createRig({ retention: { jobs: '2h' } }).start();
    rig.failFold('engine', 'churn');
    rig.failFold('tools', 'churn');
    await advance(1000);
    rig.fold('tools');
    await advance(2 * HOUR_MS);
    expect(await rig.alerts()).toHaveLength(2);
    await advance(DAY_MS);
    expect(await rig.alerts()).toMatchObject([{ repo: 'engine' }]);
    const rows = rig.core.control
      .prepare('SELECT queue, count(*) FROM dispatches GROUP BY queue')
      .raw()
      .all();
    expect(rows).toEqual([
      ['notifications', 1],
      ['scheduled', 4],
    ]);
  });
});

describe('a timed pause', () => {
  const resumes = (rig: Rig) =>
    rig.asked.filter(({ method }) => method === 'jera.resume').map(({ at }) => at);

  test('ends at its time', async () => {
    const rig = createRig().start();
    await advance(1000);
    rig.pause(BOOT + 20_000);
    await advance(HOUR_MS);
    expect(rig.asked).toMatchObject([{ at: 20_000, operator: 'schedule', method: 'jera.resume' }]);
  });

  test.each([
    ['an engine that starts before its time', true, 1000, 20_000],
    ['an engine that starts after it', true, 90_000, 90_000],
    ['a short-lived host that starts after it', false, 90_000, 90_000],
  ])('set by a short-lived host is ended by %s', async (_, longLived, startMs, endMs) => {
    const rig = createRig().start({ longLived: false });
    rig.pause(BOOT + 20_000);
    await rig.stop();
    await advance(startMs);
    rig.start({ longLived });
    await advance(HOUR_MS);
    expect(resumes(rig)).toEqual([endMs]);
  });

  test.each([
    ['with no end', null, []],
    ['with a later end', BOOT + 50_000, [50_000]],
  ])('never ends a newer pause %s', async (_, until, expected) => {
    const rig = createRig().start();
    rig.pause(BOOT + 20_000);
    await advance(10_000);
    rig.pause(until);
    await advance(HOUR_MS);
    expect(resumes(rig)).toEqual(expected);
  });

  test('never ends a newer pause that has not been announced yet', async () => {
    const rig = createRig().start();
    rig.pause(BOOT + 20_000);
    await advance(19_990);
    rig.core.emit = () => {};
    rig.pause(null);
    await advance(HOUR_MS);
    expect(resumes(rig)).toEqual([]);
  });

  test('whose end is cancelled goes on with no end', async () => {
    const rig = createRig().start();
    rig.pause(BOOT + 20_000, 'disk swap');
    await rig.request('schedule.cancel', { id: (await jobsOf(rig, 'resume'))[0]!.id });
    await advance(HOUR_MS);
    expect(rig.core.ledger().chain.hold).toMatchObject({ reason: 'disk swap', until: null });
  });
});

describe('a Repopulate set for later', () => {
  test("starts at its time in its operator's name, although a short-lived host recorded it", async () => {
    const rig = createRig().start({ longLived: false });
    await rig.request('repopulate.schedule', { at: toIso(BOOT + 20_000), repo: 'tools' });
    await rig.stop();
    rig.start();
    await advance(HOUR_MS);
    expect(rig.asked).toEqual([
      { at: 20_000, operator: 'oncall', method: 'repopulate.start', params: { repo: 'tools' } },
    ]);
  });

  test('waits for another Repopulate to end', async () => {
    const rig = createRig().start();
    rig.repopulateAnswer = { accepted: false, runningJobId: 4 };
    await rig.request('repopulate.schedule', { at: toIso(BOOT) });
    await advance(500);
    rig.repopulateAnswer = { accepted: true, jobId: 9, heldBy: null };
    await advance(MINUTE_MS);
    expect((await jobsOf(rig, 'repopulate'))[0]!.attempts).toMatchObject([
      { outcome: 'Repopulate #4 is still running' },
      { outcome: 'Started as job #9' },
    ]);
  });

  test('can be cancelled, once', async () => {
    const rig = createRig().start();
    const { id } = await rig.request('repopulate.schedule', { at: toIso(BOOT + 20_000) });
    await rig.request('schedule.cancel', { id });
    await expect(rig.request('schedule.cancel', { id })).rejects.toThrow(`#${id} is cancelled`);
    await advance(HOUR_MS);
    expect(rig.asked).toEqual([]);
  });

  test('is refused for a time that has passed and for an unknown member', async () => {
    const rig = createRig().start();
    await expect(rig.request('repopulate.schedule', { at: toIso(BOOT - HOUR_MS) })).rejects.toThrow(
      'has passed',
    );
    await expect(rig.request('repopulate.schedule', { at: toIso(BOOT), repo: 'x' })).rejects.toThrow(
      'has no member "x". It has: engine, tools.',
    );
  });
});
