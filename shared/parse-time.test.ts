import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type Direction, parseTime } from './parse-time.ts';

beforeAll(() => void vi.stubEnv('TZ', 'Europe/Stockholm'));
afterAll(() => void vi.unstubAllEnvs());

// 03:10 in Stockholm.
const NOW = '2025-03-14T02:10:00Z';

test.each<[string, Direction, string]>([
  ['2025-03-13T23:00:00.123Z', 'past', '2025-03-13T23:00:00.123Z'],
  ['2025-03-13T23:00:00,5+0530', 'past', '2025-03-13T17:30:00.5Z'],
  ['2025-03-13 23:00 -08:00', 'past', '2025-03-14T07:00Z'],
  ['2025-03-13 23:00:05 UTC', 'past', '2025-03-13T23:00:05Z'],
  ['2025-03-13T23:00', 'past', '2025-03-13T22:00Z'],
  ['2024-07-01 12:00', 'past', '2024-07-01T10:00Z'],
  [' 02:47 ', 'past', '2025-03-14T01:47Z'],
  ['2:47', 'future', '2025-03-15T01:47Z'],
  ['23:50', 'past', '2025-03-13T22:50Z'],
  ['23:50', 'future', '2025-03-14T22:50Z'],
  ['02:47Z', 'past', '2025-03-13T02:47Z'],
  ['12:05 AM', 'past', '2025-03-13T23:05Z'],
  ['2:47pm', 'past', '2025-03-13T13:47Z'],
  ['Yesterday at 02:47', 'past', '2025-03-13T01:47Z'],
  ['tomorrow 06:00', 'future', '2025-03-15T05:00Z'],
  ['10m ago', 'past', '2025-03-14T02:00Z'],
  ['1 hour 10 minutes ago', 'past', '2025-03-14T01:00Z'],
  ['10m', 'past', '2025-03-14T02:00Z'],
  ['in 2h', 'future', '2025-03-14T04:10Z'],
  ['now', 'past', NOW],
])('%j in the %s is %s', (text, direction, expected) => {
  expect(new Date(parseTime(text, Date.parse(NOW), direction))).toEqual(new Date(expected));
});

test.each<[string, Direction, RegExp]>([
  ['03/04/2025 02:47', 'past', /day first or month first/],
  ['2025-03-13', 'past', /whole day/],
  ['2025-02-30 10:00', 'past', /not a day in the calendar/],
  ['2025-13-01 10:00', 'past', /not a day in the calendar/],
  ['24:30', 'past', /not a time of day/],
  ['14:30 am', 'past', /not a time of day/],
  ['2024-10-27 02:30', 'past', /comes twice.*2024-10-27T00:30:00.000Z.*2024-10-27T01:30:00.000Z/],
  ['2025-03-30 02:30', 'future', /skipped when the clocks went forward/],
  ['02:47 CST', 'past', /not a time in the past/],
  ['0247', 'past', /not a time in the past/],
  ['', 'past', /not a time in the past/],
  ['in 10m', 'past', /not a time in the past/],
  ['10m ago', 'future', /not a time in the future/],
  ['999999999y', 'future', /not a time in the future/],
])('%j in the %s is refused', (text, direction, message) => {
  expect(() => parseTime(text, Date.parse(NOW), direction)).toThrow(
    expect.objectContaining({ code: 'usage', message: expect.stringMatching(message) }),
  );
});

test('a time of day keeps to the wall clock across a change of the clocks', () => {
  const atMs = parseTime('12:00', Date.parse('2025-03-30T08:00Z'), 'past');
  expect(new Date(atMs)).toEqual(new Date('2025-03-29T11:00Z'));
});
