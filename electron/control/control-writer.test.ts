import { expect, test } from 'vitest';
import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import { MAX_BACKLOG, currentRig } from '../chain/rig.fixture.ts';

test('with a full backlog the chain goes on, no job is left running, and the gap in the history is named', async () => {
  const rig = await currentRig();
  rig.push('a', '10/0');
  await rig.clock.advance(500);
  const { id } = rig.worker.running!;
  rig.control.pragma('query_only = ON');
  rig.rows.begin({ kind: 'exclusive', key: 'open', repo: null }, { cause: 'operator' });
  for (let n = 0; n < MAX_BACKLOG; n++) rig.writer.write(() => undefined);
  rig.failing.add('a:lens_2');
  rig.push('a', '20/0');
  await rig.clock.advance(MINUTE_MS);
  expect(rig.cells().filter(({ state }) => state !== 'current')).toMatchObject([{ state: 'failed' }]);
  expect(rig.losses).toEqual([expect.stringContaining('has a gap')]);

  rig.control.pragma('query_only = OFF');
  await rig.clock.advance(5 * SECOND_MS);
  expect([rig.writer.error, rig.jobs({ id })]).toMatchObject([null, [{ status: 'done' }]]);
  expect(rig.jobs({ status: 'running' })).toMatchObject([{ key: 'open' }]);
  await rig.crash();
  expect([rig.standing.statusOf('a').mirror?.head, rig.cell('a', 'lens_2').state]).toEqual([
    '20/0',
    'failed',
  ]);
});

test('a write that can never succeed is dropped and named, and holds up no other', async () => {
  const rig = await currentRig();
  const id = rig.rows.begin({ kind: 'exclusive', key: 'before', repo: null }, { cause: 'operator' });
  rig.writer.write(() => rig.control.exec(`UPDATE jobs SET status = 'lost'`));
  rig.rows.end(id, 'done');
  await rig.clock.advance(0);
  expect([rig.writer.error, rig.losses, rig.jobs({ id })]).toMatchObject([
    null,
    [expect.stringContaining('CHECK constraint failed')],
    [{ status: 'done' }],
  ]);
});

test('a file that cannot be written is not said to be on a full disk', async () => {
  const rig = await currentRig();
  rig.control.pragma('query_only = ON');
  expect(() => rig.repopulator.start(null, 'operator')).toThrow(/readonly.*permissions/);
});
