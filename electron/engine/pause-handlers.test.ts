import { expect, test } from 'vitest';
import { HOUR_MS, toIso } from '../../shared/time.ts';
import { advance, BOOT, useFakeClock } from '../alerts/alerts.fixture.ts';
import { createWorkspace } from './engine.fixture.ts';

useFakeClock();

async function start(workspace = createWorkspace([])) {
  const { engine } = await workspace.start();
  const [anna, bo, cai] = ['anna', 'bo', 'cai'].map((operator) => engine.connect(operator).request);
  return { workspace, engine, anna: anna!, bo: bo!, cai: cai!, hold: () => engine.core.ledger().chain.hold };
}

const inHours = (hours: number) => toIso(BOOT + hours * HOUR_MS);

test.each([
  [2, 1, 'anna'],
  [1, 2, 'bo'],
])(
  'pauses of %i h and %i h hold the chain until the longer ends, across a restart',
  async (first, second, last) => {
    const before = await start();
    await before.anna('jera.pause', { reason: 'disk swap', until: inHours(first) });
    expect(await before.bo('jera.pause', { reason: 'a look', until: inHours(second) })).toMatchObject({
      replaced: null,
      others: [{ by: 'anna' }],
    });
    expect(before.hold()).toMatchObject({ by: 'anna', reason: 'disk swap', until: inHours(2) });
    await before.engine.stop();

    const { hold } = await start(before.workspace);
    await advance(1.5 * HOUR_MS);
    expect(hold()).toMatchObject({ by: last, until: inHours(2) });
    await advance(HOUR_MS);
    expect(hold()).toBeNull();
  },
);

test("a resume ends one's own pauses first, and names what it ended", async () => {
  const { anna, bo, cai, hold } = await start();
  await anna('jera.pause', { reason: 'disk swap' });
  await bo('jera.pause', { reason: 'backup' });
  await bo('jera.pause', { reason: 'backup, part two' });
  expect((await bo('jera.resume', {})).ended).toMatchObject([{ by: 'bo' }, { by: 'bo' }]);
  expect(hold()).toEqual({
    state: 'paused',
    by: 'anna',
    reason: 'disk swap',
    since: inHours(0),
    until: null,
  });
  expect((await cai('jera.resume', {})).ended).toMatchObject([{ by: 'anna' }]);
  expect([hold(), await cai('jera.resume', {})]).toEqual([null, { ended: [] }]);
});

test('a pause replaces only its own operator’s of the same reason', async () => {
  const { anna, hold } = await start();
  await anna('jera.pause', { reason: 'backup' });
  expect(await anna('jera.pause', { reason: 'backup', until: inHours(1) })).toMatchObject({
    replaced: { until: null },
    others: [],
  });
  expect(hold()).toMatchObject({ until: inHours(1) });
  await anna('jera.pause', { reason: 'a look', until: inHours(0.5) });
  expect(hold()).toMatchObject({ reason: 'backup', until: inHours(1) });
});

test('"Stay paused" keeps who paused and since when, and adds who kept it', async () => {
  const { anna, bo, hold } = await start();
  await anna('jera.pause', { reason: 'disk swap', until: inHours(1) });
  await advance(HOUR_MS / 2);
  const { id } = (await bo('schedule.list', {})).find(({ kind }) => kind === 'resume')!;
  await bo('schedule.cancel', { id });
  await advance(HOUR_MS);
  expect(hold()).toMatchObject({ by: 'anna', since: inHours(0), until: null, kept: { by: 'bo' } });
});
