import { expect, test } from 'vitest';
import { sampleLedger } from './ledger.fixture.ts';
import { compareLedgers } from './snapshot-compare.ts';

test('a poll or a place in the queue is no difference', () => {
  const after = sampleLedger(['a']);
  after.members[0]!.checkedAt = '2025-03-14T03:00:00.000Z';
  after.cells[0]!.activity = 'queued';
  expect(compareLedgers(sampleLedger(['a']), after)).toEqual([]);
});

test('lists what got staler first, and a new or removed member once', () => {
  const [before, after] = [sampleLedger(['a', 'gone']), sampleLedger(['a', 'new'])];
  before.members[0]!.error = 'no route';
  after.members[0]!.head = 'b'.repeat(40);
  Object.assign(after.cells[0]!, { foldedGeneration: 'g2', rows: 5 });
  Object.assign(after.cells[2]!, { state: 'failed', reason: 'timed out' });
  expect(compareLedgers(before, after).map((d) => [d.change, d.repo, d.name, d.detail])).toEqual([
    ['staler', 'a', 'churn', 'timed out'],
    ['fresher', 'a', null, 'Was: no route'],
    ['added', 'new', null, '../new'],
    ['removed', 'gone', null, '../gone'],
    ['pushed', 'a', null, 'aaaaaaaa → bbbbbbbb'],
    ['refolded', 'a', 'git_heat', '3 → 5 rows'],
  ]);
});
