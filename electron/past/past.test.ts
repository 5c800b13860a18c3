import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { sampleLedger, START_MS as T } from '../../shared/ledger.fixture.ts';
import { HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { readLag } from '../queries/past-lag.ts';
import type { Database } from '../sqlite/database.ts';
import { readLedgerAt, requireLedgerAt } from './ledger-at.ts';
import { bootRecorder, temporaryControl } from './past.fixture.ts';
import { prunePast } from './prune.ts';
import { SEGMENT_BYTES } from './record-ledger.ts';
import { insertSnapshot, listSnapshots } from './snapshot-rows.ts';

const at = (ledger: Ledger, atMs: number): Ledger => ({ ...ledger, takenAt: toIso(atMs) });
const value = (control: Database, sql: string) => control.prepare(sql).pluck().get() as number;
const longReason = (n: number) => (ledger: Ledger) =>
  (ledger.cells[0]!.reason = `${n}`.padEnd(SEGMENT_BYTES / 3));

function setMembers(ledger: Ledger, repos: string[]) {
  const fresh = sampleLedger(repos);
  ledger.members = fresh.members.map((m) => ledger.members.find((old) => old.name === m.name) ?? m);
  ledger.cells = fresh.cells.map((c) => ledger.cells.find((old) => old.key === c.key) ?? c);
}

describe('a past ledger', () => {
  test('equals the one of that instant, whatever changed', () => {
    const edit = fc.oneof(
      fc
        .tuple(
          fc.nat(),
          fc.option(fc.string({ unit: 'binary' })),
          fc.constantFrom('current', 'stale', 'failed'),
        )
        .map(
          ([n, reason, state]) =>
            (l: Ledger) =>
              Object.assign(l.cells[n % l.cells.length] ?? {}, { reason, state }),
        ),
      fc
        .nat()
        .map(
          (n) => (l: Ledger) =>
            Object.assign(l.members[n % l.members.length] ?? {}, { checkedAt: l.takenAt }),
        ),
      fc.nat(3).map((queued) => (l: Ledger) => (l.chain.queued = queued)),
      fc.shuffledSubarray(['a', '2', '__proto__', 'räv']).map((repos) => (l: Ledger) => setMembers(l, repos)),
    );
    fc.assert(
      fc.property(fc.array(edit, { minLength: 20, maxLength: 40 }), (edits) => {
        const control = temporaryControl();
        const first = sampleLedger(['a', '2']);
        const change = bootRecorder(control, first);
        const ledgers = [first, ...edits.map((each, index) => change(T + 10 * (index + 1), each))];
        for (const [index, ledger] of ledgers.entries())
          for (const atMs of [T + 10 * index, T + 10 * index + 9])
            expect(readLedgerAt(control, atMs)).toEqual(at(ledger, atMs));
      }),
      { seed: 5, numRuns: 15 },
    );
  });

  test('replays one bounded segment, however long the history', () => {
    const control = temporaryControl();
    const change = bootRecorder(control, sampleLedger(['a']));
    const ledgers = Array.from({ length: 14 }, (_, n) => change(T + n + 1, longReason(n)));
    expect(value(control, 'SELECT count(*) FROM ledger_segments')).toBe(4);
    expect(value(control, 'SELECT count(*) FROM ledger_changes')).toBe(2);
    for (const ledger of ledgers) expect(readLedgerAt(control, Date.parse(ledger.takenAt))).toEqual(ledger);
  });

  test('costs a poll one short row, in a workspace of any size', () => {
    const control = temporaryControl();
    const change = bootRecorder(control, sampleLedger(Array.from({ length: 200 }, (_, n) => `m${n}`)));
    const writes = value(control, 'SELECT total_changes()');
    change(T + MINUTE_MS, (ledger) => (ledger.members[150]!.checkedAt = ledger.takenAt));
    expect(value(control, 'SELECT total_changes()') - writes).toBe(1);
    expect(value(control, 'SELECT length(change) FROM ledger_changes')).toBeLessThan(70);
  });

  test('is right again after a write that failed', () => {
    const control = temporaryControl();
    const change = bootRecorder(control, sampleLedger(['a']));
    control.pragma('query_only = ON');
    change(T + 1, (ledger) => (ledger.cells[0]!.rows = 77));
    control.pragma('query_only = OFF');
    const after = change(T + 2, (ledger) => (ledger.cells[1]!.rows = 88));
    expect(readLedgerAt(control, T + 2)).toEqual(after);
  });

  test.each([
    [T - 1, 'before the history that is kept'],
    [T + HOUR_MS + 1, 'in the future'],
  ])('is refused out of range, naming the range', (atMs, why) => {
    const control = temporaryControl();
    bootRecorder(control, sampleLedger(['a']));
    const message = `${toIso(atMs)} is ${why}. The ledger can be rebuilt from ${toIso(T)} to ${toIso(T + HOUR_MS)}.`;
    expect(() => requireLedgerAt(control, atMs, T + HOUR_MS)).toThrow(
      expect.objectContaining({ code: 'usage', message }),
    );
  });

  test('follows the later engine where the clock was set back', () => {
    const control = temporaryControl();
    bootRecorder(control, at(sampleLedger(['wrong-clock']), T + HOUR_MS));
    bootRecorder(control, sampleLedger(['a']));
    expect(readLedgerAt(control, T + 2 * HOUR_MS)!.members[0]!.name).toBe('a');
  });
});

describe('a time with no engine', () => {
  test('after a shutdown is offline, and says from when to when', () => {
    const control = temporaryControl();
    const last = bootRecorder(control, sampleLedger(['a']))(
      T + 10,
      (ledger) => (ledger.chain.state = 'offline'),
    );
    bootRecorder(control, at(sampleLedger(['a']), T + HOUR_MS));
    const ledger = readLedgerAt(control, T + MINUTE_MS)!;
    expect(ledger).toMatchObject({ chain: { state: 'offline' }, cells: last.cells });
    expect(ledger.notices[0]!.text).toContain(`No engine ran from ${toIso(T + 10)} to ${toIso(T + HOUR_MS)}`);
    expect(readLedgerAt(control, T + HOUR_MS)!.notices).toEqual([]);
  });

  test('after a crash begins at the last sign of life, which a snapshot is', () => {
    const control = temporaryControl();
    const last = bootRecorder(control, sampleLedger(['a']))(T + 10, (ledger) => {
      ledger.chain = {
        ...ledger.chain,
        state: 'draining',
        running: { jobId: 4, key: 'lens:nordisk:a:churn' },
      };
    });
    insertSnapshot(control, at(last, T + 500), { origin: 'live', by: 'operator', note: '' }, T + 500);
    bootRecorder(control, at(sampleLedger(['a']), T + HOUR_MS));
    expect(readLedgerAt(control, T + 500)).toEqual(at(last, T + 500));
    expect(readLedgerAt(control, T + 501)).toMatchObject({
      chain: { state: 'offline', running: null },
      notices: [
        { text: expect.stringContaining(`without shutting down, at some time after ${toIso(T + 500)}`) },
      ],
    });
  });
});

describe('pruning', () => {
  test('goes in batches, and keeps all that the cut-off instant needs', () => {
    const control = temporaryControl();
    const change = bootRecorder(control, sampleLedger(['a']));
    const ledgers = Array.from({ length: 14 }, (_, n) => change(T + n + 1, longReason(n)));
    control.prepare(`INSERT INTO lag_episodes VALUES (1, 'a', ?, ?)`).run(T, T);
    // Two segments, and that lag.
    expect([1, 2, 3, 4].map(() => prunePast(control, T + 10, 1))).toEqual([1, 1, 1, 0]);
    expect(readLedgerAt(control, T + 7)).toBeNull();
    for (const ledger of ledgers.slice(9))
      expect(readLedgerAt(control, Date.parse(ledger.takenAt))).toEqual(ledger);
    while (prunePast(control, T + HOUR_MS, 1000) === 1000);
    expect(readLedgerAt(control, T + HOUR_MS)).toEqual(at(ledgers.at(-1)!, T + HOUR_MS));
  });

  test('takes old scheduled snapshots, and none that a person took or noted', () => {
    const control = temporaryControl();
    const ledger = sampleLedger(['a']);
    insertSnapshot(control, ledger, { origin: 'scheduled', by: null, note: '' }, T);
    insertSnapshot(control, ledger, { origin: 'scheduled', by: null, note: 'the night it broke' }, T);
    insertSnapshot(control, ledger, { origin: 'live', by: 'operator', note: '' }, T);
    insertSnapshot(control, ledger, { origin: 'rebuilt', by: 'operator', note: '' }, T);
    insertSnapshot(
      control,
      at(ledger, T + HOUR_MS),
      { origin: 'scheduled', by: null, note: '' },
      T + HOUR_MS,
    );
    prunePast(control, T + MINUTE_MS, 1000);
    expect(listSnapshots(control, { scheduled: true, limit: 9 }).map(({ id }) => id)).toEqual([5, 4, 3, 2]);
  });
});

describe('lag', () => {
  const lagOf = (control: Database, nowMs: number) => readLag(control, 'hour', 5000, nowMs);

  test('has percentiles by nearest rank', () => {
    const control = temporaryControl();
    const add = control.prepare('INSERT INTO lag_episodes (repo, started_at, ended_at) VALUES (?, ?, ?)');
    for (let n = 1; n <= 20; n++) add.run(n % 2 ? 'odd' : 'even', T, T + n * 1000);
    const lag = lagOf(control, T + MINUTE_MS);
    expect(lag.overall).toEqual({
      episodes: 20,
      overTarget: 15,
      p50Ms: 10_000,
      p95Ms: 19_000,
      worstMs: 20_000,
    });
    expect(lag.buckets).toEqual([{ ...lag.overall, at: toIso(T), worstAt: toIso(T + 19_999) }]);
    expect(lag.members.map(({ repo }) => repo)).toEqual(['even', 'odd']);
  });
});
