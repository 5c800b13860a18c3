import { describe, expect, test } from 'vitest';
import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import { readStamp } from '../folding/stamps.ts';
import { currentRig, toyWorkspace } from './rig.fixture.ts';
import { watchSettling } from './settle.ts';

describe('keys', () => {
  test('a key has no generation: a push finds the job that is waiting', async () => {
    const rig = await currentRig();
    rig.setBusy(true);
    rig.push('a', '1/0');
    await rig.clock.advance(0);
    const queued = rig.jobs({ status: 'queued' });
    for (let push = 2; push <= 11; push++) {
      rig.push('a', `${push}/0`);
      await rig.clock.advance(0);
    }
    expect(rig.jobs({ status: 'queued' })).toEqual(queued);
    expect([queued[0]!.key, queued.at(-1)!.key, queued.length]).toEqual([
      'feed:ws:a:feed_1',
      'lens:ws:a:lens_13',
      16,
    ]);
  });

  test('parameters appear only where they are overridden, and changing them refolds that lens alone', async () => {
    const rig = await currentRig();
    rig.chain.setWorkspace(
      toyWorkspace(['a'], {
        lenses: { lens_2: { params: { window: 90, top: 5 }, overrides: { window: '90d' } } },
      }),
    );
    await rig.clock.advance(MINUTE_MS);
    expect(rig.jobs().at(-1)).toMatchObject({ key: 'lens:ws:a:lens_2:window=90d', cause: 'config' });
    expect([rig.folded, rig.allCurrent()]).toEqual([['a:lens_2'], true]);
  });
});

describe('generation at run time', () => {
  test('a job stamps the generation that is current when it starts, not when it was submitted', async () => {
    const rig = await currentRig();
    rig.push('a', '1/0');
    await rig.clock.advance(SECOND_MS);
    rig.push('a', '2/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.folded.filter((cell) => cell === 'a:lens_2')).toHaveLength(1);
    expect(readStamp(rig.warehouse, 'a', 'lens_2')).toMatchObject({
      generation: rig.cell('a', 'lens_2').generation,
      basis: { inputs: { files: '2' } },
    });
  });

  test('a job skips when lens_runs holds its generation', async () => {
    const rig = await currentRig();
    rig.worker.submit(rig.standing.cells(), { cause: 'push' });
    await rig.clock.advance(MINUTE_MS);
    expect(rig.folded).toEqual([]);
    expect(
      new Set(
        rig
          .jobs()
          .slice(-16)
          .map(({ status }) => status),
      ),
    ).toEqual(new Set(['skipped']));
  });

  test('inputs that go A, B, A while a fold runs at B end with the rows of A, and never look current meanwhile', async () => {
    const rig = await currentRig(['a'], { feeds: 0 });
    const { fold } = rig.cell('a', 'lens_1').cell;
    const rowsOfA = rig.rowsOf('a', fold);
    rig.push('a', '1/0');
    await rig.clock.advance(100);
    rig.push('a', '0/0');
    await rig.clock.advance(100);
    expect(rig.cell('a', 'lens_1').state).toBe('stale');
    await rig.clock.advance(MINUTE_MS);
    expect([rig.rowsOf('a', fold), rig.allCurrent()]).toEqual([rowsOfA, true]);
  });
});

describe('who submits', () => {
  test("a push refolds its member's cells, and another member's only across manifests", async () => {
    const rig = await currentRig(['a', 'b']);
    rig.push('a', '10/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.folded).toEqual(rig.folds.slice(0, -1).map(({ name }) => `a:${name}`));
    rig.folded.length = 0;
    rig.push('a', '10/1');
    await rig.clock.advance(MINUTE_MS);
    expect([rig.folded, rig.allCurrent()]).toEqual([['a:lens_13', 'b:lens_13'], true]);
  });

  test('a lens whose feed is not current is not shown as current, and that feed submits it later', async () => {
    const rig = await currentRig();
    rig.failing.add('a:feed_2');
    rig.push('a', '10/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_1')).toMatchObject({ state: 'stale', reason: 'It waits for feed_2.' });
    rig.failing.clear();
    await rig.clock.advance(2 * MINUTE_MS);
    expect([rig.jobs().at(-1), rig.allCurrent()]).toMatchObject([
      { key: 'lens:ws:a:lens_1', cause: 'feed' },
      true,
    ]);
  });

  test('a feed that was cut short after its commit submits its readers, although its rows are again what they were', async () => {
    const rig = await currentRig(['a'], { feeds: 1, foldTimeoutMs: 5000 });
    rig.durationMs.fold = (cell) => (cell === 'a:feed_1' ? MINUTE_MS : 0);
    rig.push('a', '10/0');
    await rig.clock.advance(5000);
    rig.durationMs.fold = () => 0;
    rig.push('a', '0/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.allCurrent()).toBe(true);
  });

  test('a cross-member lens is not current while it folds beside a republish that the engine has yet to hear of', async () => {
    const rig = await currentRig(['a', 'b']);
    rig.durationMs.read = (subject) => (subject === 'b' ? MINUTE_MS : 0);
    rig.push('b', '0/1');
    await rig.clock.advance(0);
    rig.worker.submit([rig.cell('a', 'lens_13').cell], { cause: 'operator' });
    await rig.clock.advance(100);
    expect([rig.folded, rig.cell('a', 'lens_13').state]).toEqual([['a:lens_13'], 'stale']);
  });

  test('a cell whose fold was cut short is folded again when its member is removed and added back', async () => {
    const rig = await currentRig(['a', 'b'], { feeds: 0 });
    const { cell } = rig.cell('b', 'lens_1');
    const rows = rig.rowsOf('b', cell.fold);
    rig.push('b', '1/0');
    await rig.clock.advance(100);
    rig.push('b', '0/0');
    await rig.clock.advance(100);
    rig.chain.setWorkspace(toyWorkspace(['a']));
    rig.worker.cancel(rig.worker.running!, 'Cancelled.');
    await rig.clock.advance(MINUTE_MS);
    rig.chain.setWorkspace(toyWorkspace(['a', 'b']));
    await rig.clock.advance(MINUTE_MS);
    expect([rig.rowsOf('b', cell.fold), rig.allCurrent()]).toEqual([rows, true]);
  });

  test('boot submits every cell that is not current, and no other', async () => {
    const rig = await currentRig(['a', 'b']);
    rig.setBusy(true);
    rig.push('b', '1/0');
    await rig.crash();
    expect(rig.queue()).toEqual(rig.folds.slice(0, -1).map(({ name }) => `b:${name}`));
  });

  test("removing a member cancels its jobs and refolds the others' cross-member lens", async () => {
    const rig = await currentRig(['a', 'b']);
    rig.setBusy(true);
    rig.push('b', '1/0');
    await rig.clock.advance(0);
    rig.chain.setWorkspace(toyWorkspace(['a']));
    expect([rig.queue(), rig.jobs({ status: 'cancelled' }).length]).toEqual([['a:lens_13'], 16]);
  });

  test('twenty members pushed every minute, with 2 s feeds and 1 s lenses, have every cell folded in each 8 minutes', async () => {
    const members = Array.from({ length: 20 }, (_, n) => `m${n}`);
    const rig = await currentRig(members);
    rig.durationMs.fold = (cell) => (cell.includes('feed') ? 2000 : 1000);
    for (let minute = 1; minute <= 16; minute++) {
      for (const member of members) rig.push(member, `${minute * 10}/${minute}`);
      await rig.clock.advance(MINUTE_MS);
      if (minute % 8 === 0) expect(new Set(rig.folded.splice(0)).size).toBe(20 * 16);
    }
  });
});

describe('members', () => {
  test('a member whose republish failed is never shown current, across a restart too, and is tried again', async () => {
    const rig = await currentRig(['a', 'b']);
    const states = (repo: string) =>
      new Set(rig.cells().flatMap(({ cell, state }) => (cell.repo === repo ? state : [])));
    rig.failing.add('republish:a');
    rig.push('a', '1/0');
    await rig.clock.advance(0);
    rig.clock.afterStep = () =>
      expect([states('a'), states('b')]).toEqual([new Set(['stale']), new Set(['current'])]);
    await rig.clock.advance(MINUTE_MS);
    await rig.crash();
    await rig.clock.advance(MINUTE_MS);

    rig.clock.afterStep = () => undefined;
    rig.failing.clear();
    rig.push('a', '1/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.allCurrent()).toBe(true);
  });

  test('a member never published has missing cells, which are not folded', async () => {
    const rig = await currentRig();
    rig.failing.add('fetch:b');
    rig.chain.setWorkspace(toyWorkspace(['a', 'b']));
    rig.push('b', '0/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('b', 'lens_2')).toMatchObject({
      state: 'missing',
      reason: 'b has never been published: fetch:b is broken',
    });
    expect(rig.jobs({ repo: 'b' }).map(({ kind }) => kind)).toEqual(['workspace_fetch']);
  });

  test('a request to fetch is served by a fetch that starts after it', async () => {
    const rig = await currentRig();
    rig.durationMs.fetch = () => 5 * SECOND_MS;
    rig.push('a', '1/0');
    await rig.clock.advance(SECOND_MS);
    rig.sources.set('a', '2/0');
    const served = rig.keeper
      .fetch('a', { cause: 'operator' })
      .then(() => rig.standing.publicationOf('a')?.head);
    await rig.clock.advance(MINUTE_MS);
    expect(await served).toBe('2/0');
  });

  test('a member that is slow to fetch or to parse delays no other', async () => {
    const rig = await currentRig(['a', 'b', 'c']);
    rig.durationMs.fetch = (repo) => (repo === 'a' ? MINUTE_MS : 0);
    rig.durationMs.republish = (repo) => (repo === 'b' ? MINUTE_MS : 0);
    for (const repo of ['a', 'b', 'c']) rig.push(repo, '1/0');
    await rig.clock.advance(0);
    expect(['a', 'b', 'c'].map((repo) => rig.standing.publicationOf(repo)?.head)).toEqual([
      '0/0',
      '0/0',
      '1/0',
    ]);
  });

  test('a host that hangs for many members delays the others by seconds only', async () => {
    const members = Array.from({ length: 9 }, (_, n) => `m${n}`);
    const rig = await currentRig(members);
    rig.durationMs.check = (repo) => (repo === 'm8' ? 0 : Infinity);
    for (const repo of members) rig.push(repo, '1/0');
    await rig.clock.advance(3 * SECOND_MS);
    expect(rig.standing.publicationOf('m8')?.head).toBe('1/0');
  });

  test('a member with a new branch is stale until that has been fetched', async () => {
    const rig = await currentRig();
    const edited = toyWorkspace(['a']);
    edited.members[0]!.shown.branch = 'release';
    rig.chain.setWorkspace(edited);
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_2')).toMatchObject({
      state: 'stale',
      reason: expect.stringContaining('new source or branch'),
    });
    rig.push('a', '0/0');
    await rig.clock.advance(0);
    expect(rig.allCurrent()).toBe(true);
  });

  test('a member with no mirror and a new exclude is stale, although its source is down', async () => {
    const rig = await currentRig();
    rig.mirrors.clear();
    rig.failing.add('check:a');
    const edited = toyWorkspace(['a']);
    edited.members[0]!.exclude = ['vendor/**'];
    rig.chain.setWorkspace(edited);
    rig.push('a', '0/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_2').state).toBe('stale');
  });

  test('so is one with no mirror whose rows are by an older extractor', async () => {
    const rig = await currentRig();
    rig.mirrors.clear();
    rig.failing.add('check:a');
    rig.push('a', '0/0');
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_2').state).toBe('current');
    const published = rig.standing.publicationOf('a')!;
    const [history, skipping] = published.fingerprint.split('-');
    rig.standing.setPublication({ ...published, fingerprint: `${history}-${skipping}-older` });
    expect(rig.cell('a', 'lens_2').state).toBe('stale');
  });

  test("a new branch's head stays known when its mirror is lost before it is published", async () => {
    const rig = await currentRig();
    const edited = toyWorkspace(['a']);
    edited.members[0]!.shown.branch = 'next';
    rig.chain.setWorkspace((rig.workspace = edited));
    rig.durationMs.republish = () => 2 * MINUTE_MS;
    rig.push('a', '10/1');
    await rig.clock.advance(MINUTE_MS);
    rig.mirrors.clear();
    await rig.crash();
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_2')).toMatchObject({
      state: 'stale',
      reason: 'a moved to 10/1, which has not been fetched yet.',
    });
  });

  test('a poll that finds nothing writes no job row, and a remote that stays down only one', async () => {
    const rig = await currentRig();
    const before = rig.jobs().length;
    for (const fault of ['none', 'none', 'check:a', 'check:a']) {
      rig.failing.add(fault);
      rig.push('a', '0/0');
      await rig.clock.advance(MINUTE_MS);
    }
    expect(rig.jobs().slice(before)).toMatchObject([{ kind: 'workspace_fetch', status: 'failed' }]);
  });
});

test('settling ends under endless pushes', async () => {
  const rig = await currentRig();
  rig.push('a', '10/0');
  await rig.clock.advance(0);
  const settling = watchSettling(rig, ['a']);
  for (let push = 2; push < 60; push++) {
    rig.push('a', `${push * 10}/0`);
    await rig.clock.advance(SECOND_MS);
  }
  expect([settling.settled(), rig.allCurrent()]).toEqual([16, false]);
});
