import { expect, test } from 'vitest';
import { sampleLedger, START_MS } from '../../shared/ledger.fixture.ts';
import { toIso } from '../../shared/time.ts';
import { bootRecorder, temporaryControl } from '../past/past.fixture.ts';
import { readLedgerEntries } from './handover-ledgers.ts';

test('an error is told once across a crash, and one that ended before the period not at all', () => {
  const control = temporaryControl();
  const fail = (index: number, afterMs: number) => (ledger: ReturnType<typeof sampleLedger>) =>
    Object.assign(ledger.members[index]!, { error: 'No route', errorSince: toIso(START_MS + afterMs) });
  const change = bootRecorder(control, sampleLedger(['a', 'b']));
  change(START_MS + 1, fail(0, 1));
  change(START_MS + 2, (ledger) => (ledger.members[0]!.error = null));
  const last = change(START_MS + 3, fail(1, 3));
  bootRecorder(control, { ...last, takenAt: toIso(START_MS + 20) })(
    START_MS + 30,
    (ledger) => (ledger.members[1]!.error = null),
  );

  const entries = readLedgerEntries(control, { fromMs: START_MS + 10, toMs: START_MS + 40 });
  expect(entries.map(({ at, kind, repo }) => [Date.parse(at) - START_MS, kind, repo])).toEqual([
    [3, 'engine.lost', null],
    [20, 'engine.started', null],
    [3, 'error.began', 'b'],
    [30, 'error.ended', 'b'],
  ]);
});
