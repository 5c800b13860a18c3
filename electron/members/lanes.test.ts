import { expect, onTestFinished, test } from 'vitest';
import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import { currentRig, toyWorkspace } from '../chain/rig.fixture.ts';
import { WarehouseThreads } from '../engine/warehouse-threads.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { memberOf } from '../republish/ingest.fixture.ts';
import { REPUBLISH_SLOTS } from './lanes.ts';

const many = (count: number): string[] => Array.from({ length: count }, (_, n) => `m${n}`);

test.each(['fetch', 'republish'] as const)(
  'a push is folded at once while the first %s of forty other members never ends',
  async (step) => {
    const rig = await currentRig();
    const started: string[] = [];
    rig.durationMs[step] = (repo) => (repo === 'a' ? 0 : started.push(repo) * Infinity);
    rig.chain.setWorkspace(toyWorkspace(['a', ...many(40)]));
    for (const repo of many(40)) rig.push(repo, '0/0');
    await rig.clock.advance(5 * MINUTE_MS);
    rig.push('a', '10/0');
    await rig.clock.advance(15 * SECOND_MS);
    expect(rig.standing.statusOf('a').lastPush).toMatchObject({ fetchMs: 0, republishMs: 0, queueMs: 0 });
    if (step === 'fetch') expect(started).toHaveLength(32);
    else expect(started.length).toBeLessThanOrEqual(4);
  },
);

test.each([
  ['fetch', 8],
  ['republish', 3],
] as const)('pushes whose %s stalls delay another by seconds only', async (step, count) => {
  const rig = await currentRig([...many(count), 'a']);
  rig.durationMs[step] = (repo) => (repo === 'a' ? 0 : Infinity);
  for (const repo of rig.standing.repos()) rig.push(repo, '1/0');
  await rig.clock.advance(3 * SECOND_MS);
  expect(rig.standing.publicationOf('a')?.head).toBe('1/0');
});

test('of the first republishes that wait, the largest mirror goes first', async () => {
  const rig = await currentRig();
  const started: string[] = [];
  rig.durationMs.republish = (repo) => (started.push(repo), SECOND_MS);
  // The rig takes the length of a member's name for the size of its mirror.
  const added = [...many(8), 'larger', 'the-largest'];
  rig.chain.setWorkspace(toyWorkspace(['a', ...added]));
  for (const repo of added) rig.push(repo, '0/0');
  await rig.clock.advance(MINUTE_MS);
  expect(started.slice(0, REPUBLISH_SLOTS + 2).filter((repo) => !repo.startsWith('m'))).toEqual([
    'the-largest',
    'larger',
  ]);
  expect(started).toHaveLength(added.length);
});

test('aborting one republish fails no other', async () => {
  const source = createRepository();
  const mirror = {
    head: source.commit('Begin', { 'a.py': 'def f(): pass\n' }),
    branch: 'main',
    boundary: null,
  };
  const threads = new WarehouseThreads({
    dataDir: temporaryFolder(),
    members: () => [],
    onLost() {},
    onSetAside() {},
  });
  onTestFinished(() => threads.close());
  await threads.prepare();
  const aborts = many(5).map(() => new AbortController());
  const runs = aborts.map(({ signal }, n) =>
    threads.republish(
      { member: { ...memberOf(source.url), name: `m${n}` }, mirror, mirrorDir: `${source.dir}/.git` },
      signal,
    ),
  );
  setImmediate(() => aborts[0]!.abort());
  const outcomes = await Promise.allSettled(runs);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', ...Array(4).fill('fulfilled')]);
});
