import { describe, expect, test } from 'vitest';
import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import { currentRig, type Rig } from '../chain/rig.fixture.ts';
import { acquireExclusive, releaseExclusive } from './exclusive.ts';

const KEY = 'lens:ws:a:lens_2';
const MAX_DEFER_MS = 10 * MINUTE_MS;
const PAUSE = {
  state: 'paused',
  since: '2026-01-01T00:00:00.000Z',
  reason: 'disk swap',
  by: 'operator',
  until: null,
} as const;

const lens2 = (rig: Rig) => rig.cell('a', 'lens_2').cell;
const holder = (signal = new AbortController().signal) => ({
  key: 'exclusive:ws',
  command: 'cargo bench',
  operator: 'operator',
  signal,
});

/** Lens 2 is half way through its fold. */
async function runningLens2() {
  const rig = await currentRig(['a'], { feeds: 0 });
  rig.push('a', '1/0');
  await rig.clock.advance(1500);
  expect(rig.worker.running?.key).toBe(KEY);
  return rig;
}

describe('re-arm', () => {
  test.each([1, 2, 50])('%i submits against a running key re-arm exactly once', async (submits) => {
    const rig = await runningLens2();
    const before = rig.jobs({ key: KEY });
    for (let n = 0; n < submits; n++)
      expect(rig.worker.submit([lens2(rig)], { cause: 'push' })).toEqual(['duplicate']);
    expect(rig.jobs({ key: KEY })).toEqual(before);

    await rig.clock.advance(500);
    expect(rig.queue().at(-1)).toBe('a:lens_2');
    await rig.clock.advance(MINUTE_MS);
    expect(
      rig
        .jobs({ key: KEY })
        .slice(before.length)
        .map(({ cause }) => cause),
    ).toEqual(['re-arm']);
  });

  test('a run that fails backs off, although it was re-armed', async () => {
    const rig = await runningLens2();
    rig.worker.submit([lens2(rig)], { cause: 'push' });
    rig.failing.add('');
    await rig.clock.advance(500);
    expect(rig.jobs({ key: KEY }).slice(-2)).toMatchObject([
      { status: 'failed' },
      { status: 'queued', cause: 'retry' },
    ]);
    expect(rig.worker.activityOf(KEY)).toBe('retrying');
  });
});

describe('yielding', () => {
  test('a predicate that never goes false holds the chain for max_defer in all', async () => {
    const rig = await currentRig();
    rig.setBusy(true);
    rig.push('a', '10/1');
    await rig.clock.advance(MAX_DEFER_MS - 1);
    expect(rig.folded).toEqual([]);
    expect(rig.gates.hold?.state).toBe('yielding');
    await rig.clock.advance(1 + 16 * SECOND_MS);
    expect(rig.allCurrent()).toBe(true);
    expect(rig.gates.deferredMs).toBe(MAX_DEFER_MS);
  });

  test('a spent ceiling is renewed only by the predicate going false and then true', async () => {
    const rig = await currentRig();
    rig.setBusy(true);
    await rig.clock.advance(MAX_DEFER_MS);
    rig.push('a', '1/0');
    await rig.clock.advance(20 * SECOND_MS);
    expect(rig.allCurrent()).toBe(true);

    rig.setBusy(false);
    rig.setBusy(true);
    rig.push('a', '2/0');
    await rig.clock.advance(MAX_DEFER_MS - 1);
    expect(rig.allCurrent()).toBe(false);
  });

  test('a predicate that flaps cannot starve the chain', async () => {
    const rig = await currentRig();
    rig.setBusy(true);
    rig.push('a', '10/1');
    for (const busyMs of [9 * MINUTE_MS, 9 * MINUTE_MS]) {
      await rig.clock.advance(busyMs);
      rig.setBusy(false);
      rig.setBusy(true);
    }
    await rig.clock.advance(2 * MINUTE_MS - 1);
    expect(rig.folded).toHaveLength(2);
    await rig.clock.advance(1 + 14 * SECOND_MS);
    expect(rig.allCurrent()).toBe(true);
  });

  test('the worker stands aside for a real republish, and names it', async () => {
    const rig = await currentRig(['a', 'b']);
    rig.durationMs.republish = (repo) => (repo === 'b' ? MINUTE_MS : 0);
    rig.push('b', '1/0');
    await rig.clock.advance(2 * SECOND_MS);
    rig.push('a', '1/0');
    await rig.clock.advance(MINUTE_MS - 3 * SECOND_MS);
    expect(rig.folded).toEqual([]);
    expect(rig.gates.hold).toMatchObject({ jobId: rig.jobs({ status: 'running' })[0]!.id });
  });

  test('brief republishes that overlap without end do not hold the chain', async () => {
    const rig = await currentRig(['a', 'b']);
    rig.durationMs.republish = () => 1900;
    for (let second = 1; second <= 60; second++) {
      rig.push(second % 2 === 0 ? 'a' : 'b', `${second * 10}/${second}`);
      await rig.clock.advance(SECOND_MS);
    }
    expect([new Set(rig.folded).size, rig.gates.deferredMs]).toEqual([32, 0]);
  });

  test('a clock set back does not stretch the wait for a day', async () => {
    const rig = await currentRig();
    rig.setBusy(true);
    rig.push('a', '1/0');
    await rig.clock.advance(0);
    rig.clock.jump(-24 * 60 * MINUTE_MS);
    await rig.clock.advance(2 * MAX_DEFER_MS + MINUTE_MS);
    expect(rig.allCurrent()).toBe(true);
  });
});

describe('the exclusive gate and pause', () => {
  test('the gate lets the running fold end, and outlasts max_defer', async () => {
    const rig = await runningLens2();
    let jobId = 0;
    void acquireExclusive(rig, holder()).then((id) => (jobId = id));
    await rig.clock.advance(499);
    expect(jobId).toBe(0);
    await rig.clock.advance(10 * MAX_DEFER_MS);
    rig.push('a', '2/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.folded).toEqual(['a:lens_1', 'a:lens_2']);

    releaseExclusive(rig, jobId);
    await rig.clock.advance(MINUTE_MS);
    expect(rig.allCurrent()).toBe(true);
    expect(rig.jobs({ id: jobId })).toMatchObject([{ status: 'done', operator: 'operator' }]);
  });

  test('the gate refuses a second holder, and opens when the first dies', async () => {
    const rig = await currentRig();
    const first = new AbortController();
    const jobId = await acquireExclusive(rig, holder(first.signal));
    await expect(acquireExclusive(rig, holder())).rejects.toThrow(`job #${jobId}`);
    first.abort();
    expect(rig.gates.hold).toBeNull();
  });

  test('a pause survives a restart, the gate does not, and neither stops a republish', async () => {
    const rig = await currentRig();
    rig.gates.setPause(PAUSE);
    await acquireExclusive(rig, holder());
    await rig.crash();
    rig.push('a', '1/0');
    await rig.clock.advance(10 * MAX_DEFER_MS);
    expect([rig.gates.hold, rig.gates.exclusive, rig.folded]).toEqual([PAUSE, null, []]);
    expect(rig.standing.publicationOf('a')?.head).toBe('1/0');
  });
});

describe('failure', () => {
  async function failingLens2() {
    const rig = await currentRig(['a'], { feeds: 0 });
    rig.failing.add('a:lens_2');
    rig.durationMs.fold = () => 0;
    rig.push('a', '1/0');
    return rig;
  }

  test('a failed fold keeps its rows, shows its error, and is retried after 1 s, doubling to 5 minutes', async () => {
    const rig = await failingLens2();
    const rows = rig.rowsOf('a', lens2(rig).fold);
    await rig.clock.advance(20 * MINUTE_MS);
    const starts = rig
      .jobs({ key: KEY, status: 'failed' })
      .map(({ startedAt }) => Date.parse(startedAt!) / SECOND_MS);
    expect(starts.slice(1).map((start, n) => start - starts[n]!)).toEqual([
      1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300,
    ]);
    expect(rig.cell('a', 'lens_2')).toMatchObject({ state: 'failed', reason: 'a:lens_2 is broken' });
    expect(rig.rowsOf('a', lens2(rig).fold)).toEqual(rows);
    expect(rig.cell('a', 'lens_3').state).toBe('current');
  });

  test('a submit does not shorten the wait, and Retry clears it', async () => {
    const rig = await failingLens2();
    await rig.clock.advance(20 * MINUTE_MS);
    rig.failing.clear();
    expect(rig.worker.submit([lens2(rig)], { cause: 'push' })).toEqual(['duplicate']);
    await rig.clock.advance(SECOND_MS);
    expect(rig.worker.activityOf(KEY)).toBe('retrying');
    rig.worker.retry([lens2(rig)], { cause: 'operator' });
    await rig.clock.advance(0);
    expect(rig.allCurrent()).toBe(true);
  });

  test('a fold past its time limit fails that job only', async () => {
    const rig = await currentRig(['a'], { feeds: 0, foldTimeoutMs: 5000 });
    rig.durationMs.read = (cell) => (cell === 'a:lens_2' ? Infinity : 0);
    rig.push('a', '1/0');
    await rig.clock.advance(16 * SECOND_MS);
    expect(rig.cells().filter(({ state }) => state !== 'current')).toMatchObject([
      { reason: 'It ran past its time limit of 5 s.' },
    ]);
  });

  /** Pushes `a` every minute for two hours, and gives the share of that time for which lens 2 held the worker. */
  async function shareOfLens2(rig: Rig): Promise<number> {
    for (let minute = 1; minute <= 120; minute++) {
      rig.push('a', `${minute}/0`);
      await rig.clock.advance(MINUTE_MS);
    }
    const runs = rig.jobs({ key: KEY, status: 'failed' });
    const heldMs = runs.reduce((ms, run) => ms + Date.parse(run.endedAt!) - Date.parse(run.startedAt!), 0);
    return heldMs / (120 * MINUTE_MS);
  }

  test('three time-outs in a row set a cell aside, across pushes and a restart, until an operator retries it', async () => {
    const rig = await currentRig(['a'], { feeds: 0 });
    rig.durationMs.read = (cell) => (cell === 'a:lens_2' ? Infinity : 0);
    expect(await shareOfLens2(rig)).toBe(15 / 120);
    await rig.crash();
    rig.durationMs.read = () => 0;
    await rig.clock.advance(60 * MINUTE_MS);
    expect(rig.cells().filter(({ state }) => state !== 'current')).toMatchObject([
      { state: 'failed', reason: expect.stringMatching(/time limit of 5 min.*until you press Retry/) },
    ]);
    rig.worker.retry([lens2(rig)], { cause: 'operator' });
    await rig.clock.advance(SECOND_MS);
    expect(rig.allCurrent()).toBe(true);
  });

  test('a fold that takes minutes to fail rests for longer than a quick one', async () => {
    const rig = await currentRig(['a'], { feeds: 0 });
    rig.failing.add('a:lens_2');
    rig.durationMs.read = (cell) => (cell === 'a:lens_2' ? 4 * MINUTE_MS : 0);
    expect(await shareOfLens2(rig)).toBeLessThan(0.2);
  });

  test('a cancelled cell says so until it is submitted again', async () => {
    const rig = await runningLens2();
    rig.worker.cancel(rig.worker.jobOf('lens:ws:a:lens_5')!, 'Cancelled by operator.');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_5')).toMatchObject({ state: 'stale', reason: 'Cancelled by operator.' });
    rig.push('a', '2/0');
    await rig.clock.advance(0);
    expect(rig.cell('a', 'lens_5').reason).toBe('files moved; a is at 2/0.');
  });
});

describe('orphans', () => {
  test('rows that had not ended are stopped at boot, and hold no lock', async () => {
    const rig = await runningLens2();
    rig.durationMs.republish = () => MINUTE_MS;
    rig.push('a', '2/0');
    rig.repopulator.start(null, 'operator');
    await rig.clock.advance(0);
    const open = rig.jobs().filter(({ endedAt }) => endedAt === null);
    expect(new Set(open.map(({ kind }) => kind))).toEqual(
      new Set(['lens', 'workspace_republish', 'repopulate']),
    );

    await rig.crash();
    for (const { id } of open)
      expect(rig.jobs({ id })).toMatchObject([
        { status: 'stopped', reason: expect.stringContaining('process is gone') },
      ]);
    expect(rig.repopulator.start(null, 'operator').accepted).toBe(true);
  });

  test('a cell that was running at three crashes in a row stays failed until an operator retries it', async () => {
    const rig = await currentRig(['a'], { feeds: 0 });
    rig.durationMs.read = (cell) => (cell === 'a:lens_2' ? MINUTE_MS : 0);
    rig.push('a', '1/0');
    for (let crash = 0; crash < 3; crash++) {
      await rig.clock.advance(5 * SECOND_MS);
      expect(rig.worker.running?.key).toBe(KEY);
      await rig.crash();
    }
    rig.push('a', '2/0');
    await rig.clock.advance(10 * MINUTE_MS);
    expect(rig.cells().filter(({ state }) => state !== 'current')).toMatchObject([
      { state: 'failed', reason: expect.stringContaining('3 crashes') },
    ]);
    rig.worker.retry([lens2(rig)], { cause: 'operator' });
    await rig.clock.advance(2 * MINUTE_MS);
    expect(rig.allCurrent()).toBe(true);
  });
});
