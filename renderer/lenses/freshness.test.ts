import { expect, test } from 'vitest';
import type { Cell } from '../../shared/contract/ledger.ts';
import { freshnessOf, rowsVersion } from './freshness.ts';

const cell = (state: Cell['state'], rest: Partial<Cell> = {}) =>
  ({ repo: state, state, foldedGeneration: 'a', foldedAt: '2024-01-01T00:00:00Z', ...rest }) as Cell;

test.each<[Cell['state'][], string]>([
  [[], 'unknown'],
  [['current', 'current'], 'current'],
  [['current', 'stale'], 'stale'],
  [['current', 'missing'], 'stale'],
  [['missing', 'missing'], 'missing'],
  [['stale', 'failed', 'missing'], 'failed'],
])('cells that are %j are together %s', (states, together) => {
  expect(freshnessOf(states.map((state) => cell(state))).state).toBe(together);
});

test('going stale or being queued reloads nothing; a fold or a Repopulate does', () => {
  const version = (rest: Partial<Cell>) => rowsVersion([cell('current', rest)]);
  expect(version({ state: 'stale', activity: 'queued', generation: 'b' })).toBe(version({}));
  expect(version({ foldedGeneration: 'b' })).not.toBe(version({}));
  expect(version({ foldedGeneration: null, foldedAt: null })).not.toBe(version({}));
});
