import { expect, test } from 'vitest';
import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import { currentRig, type Rig } from './rig.fixture.ts';

function press(rig: Rig, repo: string | null = null): number {
  const answer = rig.repopulator.start(repo, 'operator');
  if (!answer.accepted) throw new Error(`refused by #${answer.runningJobId}`);
  return answer.jobId;
}

test.each(['fetch', 'republish', 'fold'] as const)(
  'it is accepted during a %s, and ends with all current',
  async (step) => {
    const rig = await currentRig();
    const usual = rig.durationMs[step];
    rig.durationMs[step] = () => MINUTE_MS;
    rig.sources.set('a', '10/0');
    void rig.keeper.fetch('a', { cause: 'operator', operator: 'hook' });
    await rig.clock.advance(5 * SECOND_MS);
    rig.durationMs[step] = usual;
    const id = press(rig);
    await rig.clock.advance(3 * MINUTE_MS);
    expect([rig.jobs({ id }), rig.allCurrent()]).toMatchObject([
      [{ status: 'done', operator: 'operator' }],
      true,
    ]);
  },
);

test('it is refused only by another Repopulate, by id', async () => {
  const rig = await currentRig(['a', 'b']);
  const id = press(rig, 'a');
  await rig.clock.advance(5 * SECOND_MS);
  expect(rig.repopulator.start('b', 'another')).toEqual({ accepted: false, runningJobId: id });
  expect(rig.repopulator.progress).toMatchObject({ jobId: id, settled: 5, total: 16 });
  await rig.clock.advance(11 * SECOND_MS);
  expect(rig.folded).toEqual(rig.folds.map(({ name }) => `a:${name}`));
  expect(rig.repopulator.start('b', 'another').accepted).toBe(true);
});

test('it lets go of its lock when a feed fails', async () => {
  const rig = await currentRig();
  rig.failing.add('a:feed_1');
  const id = press(rig);
  await rig.clock.advance(15 * SECOND_MS);
  expect(rig.jobs({ id })).toMatchObject([
    { status: 'failed', reason: '1 cell failed. 1 cell could not be built: the ledger says why.' },
  ]);
  expect(rig.repopulator.start(null, 'operator').accepted).toBe(true);
});

test('under a pause it is accepted, says what holds it, leaves the old rows readable and stale, and can be cancelled', async () => {
  const rig = await currentRig();
  const allRows = () => rig.folds.flatMap((fold) => rig.rowsOf('a', fold));
  const before = allRows();
  const pause = {
    state: 'paused',
    since: '2026-01-01T00:00:00.000Z',
    reason: '',
    by: 'operator',
    until: null,
  } as const;
  rig.gates.setPause(pause);
  const answer = rig.repopulator.start(null, 'operator');
  expect(answer).toMatchObject({ accepted: true, heldBy: pause });
  await rig.clock.advance(MINUTE_MS);
  expect(allRows()).toEqual(before);
  expect(new Set(rig.cells().map(({ state, reason }) => `${state}: ${reason}`))).toEqual(
    new Set(['stale: Repopulate was pressed.']),
  );
  rig.repopulator.cancel(rig.repopulator.progress!.jobId, 'Cancelled by operator.');
  expect([rig.repopulator.progress, rig.queue().length]).toEqual([null, 16]);
});

test('it keeps nothing derived: rows are rewritten although their id is the same, and no lens reads an old feed', async () => {
  const rig = await currentRig();
  const allRows = () => rig.folds.flatMap((fold) => rig.rowsOf('a', fold));
  const before = allRows();
  for (const { name } of rig.folds) rig.warehouse.exec(`UPDATE ${name}_rows SET text = 'tampered'`);
  await rig.crash();
  rig.failing.add('a:feed_1');
  press(rig);
  await rig.clock.advance(MINUTE_MS);
  expect(rig.folded).not.toContain('a:lens_1');
  rig.failing.clear();
  await rig.clock.advance(2 * MINUTE_MS);
  expect([allRows(), rig.allCurrent()]).toEqual([before, true]);
});

test('its epoch is new to the warehouse too, when control.db has forgotten the last', async () => {
  const rig = await currentRig();
  press(rig);
  await rig.clock.advance(MINUTE_MS);
  rig.control.exec('DELETE FROM epochs');
  rig.busy = true;
  await rig.crash();
  press(rig);
  expect(rig.cells().filter(({ state }) => state === 'current')).toEqual([]);
});

test('a press holds although the engine dies at once, with a fold in flight across it', async () => {
  const rig = await currentRig();
  rig.push('a', '10/0');
  await rig.clock.advance(500);
  press(rig);
  await rig.crash();
  expect(rig.cells().filter(({ state }) => state === 'current')).toEqual([]);
  await rig.clock.advance(MINUTE_MS);
  expect(rig.allCurrent()).toBe(true);
});

test('it clears the wait of a cell that failed', async () => {
  const rig = await currentRig();
  rig.failing.add('a:lens_2');
  rig.push('a', '1/0');
  await rig.clock.advance(20 * MINUTE_MS);
  rig.failing.clear();
  press(rig);
  await rig.clock.advance(16 * SECOND_MS);
  expect(rig.allCurrent()).toBe(true);
});

test('a press that cannot be recorded is not accepted, and changes nothing', async () => {
  const rig = await currentRig();
  rig.control.pragma('query_only = ON');
  expect(() => press(rig)).toThrow('Cannot write');
  expect([rig.repopulator.progress, rig.allCurrent()]).toEqual([null, true]);
});

test('job rows that cannot be written wait, and are written in order once they can be', async () => {
  const rig = await currentRig();
  const before = rig.jobs().length;
  rig.control.pragma('query_only = ON');
  rig.push('a', '1/0');
  await rig.clock.advance(MINUTE_MS);
  expect([rig.writer.error, rig.allCurrent()]).toEqual([expect.stringContaining('readonly'), true]);
  rig.control.pragma('query_only = OFF');
  await rig.clock.advance(5 * SECOND_MS);
  expect(
    rig
      .jobs()
      .slice(before)
      .map(({ endedAt }) => endedAt !== null),
  ).toEqual(Array(18).fill(true));
});
