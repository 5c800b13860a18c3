import { describe, expect, test } from 'vitest';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { oldestStaleSince } from '../../shared/describe.ts';
import { MINUTE_MS, SECOND_MS, toIso } from '../../shared/time.ts';
import { findBreaches } from '../alerts/rules.ts';
import { createMetrics } from '../monitoring/metrics.ts';
import { readLag, readLastPushes } from '../queries/past-lag.ts';
import { ledgerOf } from './ledger.ts';
import { currentRig, type Rig, toyWorkspace } from './rig.fixture.ts';

const TARGET_MS = MINUTE_MS;

function lagOf(rig: Rig) {
  rig.writer.flush();
  return readLag(rig.control, 'day', TARGET_MS, rig.clock.now());
}

function pause(rig: Rig): void {
  rig.gates.setPause({
    state: 'paused',
    since: toIso(rig.clock.now()),
    reason: '',
    by: 'operator',
    until: null,
  });
}

function wholeLedgerOf(rig: Rig): Ledger {
  const { standing, gates, worker, clock } = rig;
  const nowMs = clock.now();
  return ledgerOf(
    standing,
    standing.repos().map((repo) => rig.ledgerOf(repo)),
    {
      takenAtMs: nowMs,
      notices: [],
      chain: { state: 'idle', hold: gates.hold, queued: worker.queued, running: null, repopulate: null },
    },
  );
}

/** The subjects of the alerts that would fire now. */
function alertsOf(rig: Rig): string[] {
  const nowMs = rig.clock.now();
  const context = { nowMs, targetLagMs: TARGET_MS, pollMs: MINUTE_MS, startedAt: 0, mendedAt: new Map() };
  return findBreaches(wholeLedgerOf(rig), { ...context, firedAt: () => undefined })
    .filter(({ firesAt }) => firesAt <= nowMs)
    .map(({ subject }) => subject);
}

describe('a push that has been seen', () => {
  test('makes its member stale during the fetch, in the ledger, the alerts, the metrics and the lag', async () => {
    const rig = await currentRig(['a', 'b']);
    const seenAt = toIso(rig.clock.now());
    rig.durationMs.fetch = () => 2 * MINUTE_MS;
    rig.push('a', '1/0');
    await rig.clock.advance(TARGET_MS + SECOND_MS);
    const { member, cells } = rig.ledgerOf('a');
    expect(member.behindSince).toBe(seenAt);
    expect(cells).toMatchObject(
      Array(16).fill({ state: 'stale', staleSince: seenAt, reason: expect.stringContaining('moved to 1/0') }),
    );
    expect(alertsOf(rig)).toEqual(['member_stale:a']);
    const metrics = createMetrics({
      builds: { latest: () => [] },
      ...rig,
      workspace: () => rig.workspace,
      ledger: () => wholeLedgerOf(rig),
    });
    expect(await metrics.metrics()).toContain('nornir_member_stale_seconds{member="a"} 61\n');
    expect(lagOf(rig).members).toMatchObject([{ repo: 'a', openSince: seenAt, overTarget: 1 }]);
  });

  test('is remembered through a failed fetch and a crash, and forgotten with its member', async () => {
    const rig = await currentRig(['a', 'b']);
    const seenAt = toIso(rig.clock.now());
    rig.failing.add('fetch:a');
    rig.push('a', '1/0');
    await rig.clock.advance(MINUTE_MS);
    await rig.crash();
    await rig.clock.advance(MINUTE_MS);
    expect(rig.cell('a', 'lens_2')).toMatchObject({
      state: 'stale',
      reason: expect.stringContaining('broken'),
    });
    expect(lagOf(rig).members).toMatchObject([{ openSince: seenAt, episodes: 1 }]);
    rig.workspace = toyWorkspace(['b']);
    await rig.crash();
    expect(lagOf(rig).overall).toBeNull();
  });

  test('keeps a member stale that leaves the workspace and comes back', async () => {
    const rig = await currentRig(['a', 'b']);
    rig.failing.add('fetch:a');
    rig.push('a', '1/0');
    for (const names of [['b'], ['a', 'b']]) {
      await rig.clock.advance(MINUTE_MS);
      rig.chain.setWorkspace(toyWorkspace(names));
    }
    expect(rig.cell('a', 'lens_2').state).toBe('stale');
  });

  test('that is taken back before it was fetched leaves nothing to wait for', async () => {
    const rig = await currentRig();
    pause(rig);
    rig.failing.add('fetch:a');
    for (const head of ['1/0', '0/0']) {
      rig.push('a', head);
      await rig.clock.advance(SECOND_MS);
    }
    expect([rig.allCurrent(), lagOf(rig).members]).toMatchObject([true, [{ openSince: null }]]);
  });
});

describe('the oldest push that is not yet folded', () => {
  test('is what staleness, alerts and lag measure, although steady pushes keep every cell stale', async () => {
    const rig = await currentRig();
    rig.durationMs.fetch = () => 5 * SECOND_MS;
    for (let push = 1; push <= 120; push++) {
      rig.push('a', `${push * 10}/${push}`);
      await rig.clock.advance(5 * SECOND_MS);
      expect(alertsOf(rig)).toEqual([]);
      const oldest = oldestStaleSince(wholeLedgerOf(rig))!;
      expect(rig.clock.now() - Date.parse(oldest)).toBeLessThan(TARGET_MS);
    }
    expect(lagOf(rig).overall).toMatchObject({ overTarget: 0 });
    expect(lagOf(rig).overall!.worstMs).toBeGreaterThan(16 * SECOND_MS);
  });

  test('stays the oldest however many follow it', async () => {
    const rig = await currentRig();
    const seenAt = toIso(rig.clock.now());
    pause(rig);
    for (let push = 1; push <= 50; push++) {
      rig.push('a', `${push}/0`);
      await rig.clock.advance(MINUTE_MS);
    }
    expect([rig.ledgerOf('a').member.behindSince, rig.standing.statusOf('a').pushes.length]).toEqual([
      seenAt,
      32,
    ]);
  });

  test('raises an alert, and a Repopulate under a pause raises only that of the pause', async () => {
    const rig = await currentRig(['a', 'b']);
    pause(rig);
    rig.repopulator.start(null, 'operator');
    alertsOf(rig);
    await rig.clock.advance(10 * MINUTE_MS);
    rig.push('a', '1/0');
    await rig.clock.advance(SECOND_MS);
    expect(alertsOf(rig)).toEqual(['chain_held']);
    await rig.clock.advance(TARGET_MS);
    expect(alertsOf(rig)).toEqual(['member_stale:a', 'chain_held']);
  });
});

test("a member's last push is split into fetch, republish, queue and fold, and a first build is none", async () => {
  const rig = await currentRig(['a', 'b']);
  expect([lagOf(rig).overall, readLastPushes(rig.control, ['a', 'b'])]).toEqual([null, []]);
  const seenAt = toIso(rig.clock.now());
  rig.durationMs.fetch = () => 33 * SECOND_MS;
  rig.durationMs.republish = () => 7 * SECOND_MS;
  pause(rig);
  rig.push('a', '10/0');
  await rig.clock.advance(MINUTE_MS);
  rig.gates.setPause(null);
  rig.worker.wake();
  await rig.clock.advance(MINUTE_MS);
  await rig.crash();
  expect(lagOf(rig).members).toMatchObject([{ repo: 'a', episodes: 1, worstMs: 75_000 }]);
  expect(readLastPushes(rig.control, ['a', 'b'])).toEqual([
    { repo: 'a', head: '10/0', seenAt, fetchMs: 33_000, republishMs: 7000, queueMs: 20_000, foldMs: 15_000 },
  ]);
});
