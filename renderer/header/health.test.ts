import { expect, test } from 'vitest';
import { ledgerWith } from '../ledger/ledger.fixture.ts';
import { healthOf } from './health.ts';

test('a stale cell is work in hand until it passes the target', () => {
  const ledger = ledgerWith({ alpha: 'current', beta: 'stale' });
  expect(healthOf(ledger, 100, 100)).toBe('working');
  expect(healthOf(ledger, 101, 100)).toBe('late');
});

test('current cells hide neither a pause nor a member with an error', () => {
  const ledger = ledgerWith({ alpha: 'current' });
  expect(healthOf(ledger, 0, 100)).toBe('healthy');
  ledger.chain.state = 'paused';
  expect(healthOf(ledger, 0, 100)).toBe('held');
  ledger.members[0]!.error = 'No such repository';
  expect(healthOf(ledger, 0, 100)).toBe('broken');
});
