import { expect, test } from 'vitest';
import type { ChangeSummary } from './contract/changes.ts';
import type { Progress } from './contract/findings.ts';
import { cutShort, describeOpen, describeSummary, listDoubts } from './describe-changes.ts';

const current: Progress = {
  repo: 'a',
  isCurrent: true,
  waiting: 0,
  commit: 'c',
  listedSince: null,
  problem: null,
};
const empty: ChangeSummary = {
  changes: 0,
  byKind: { person: 0, bot: 0, agent: 0 },
  introduced: 0,
  fixed: 0,
  waiting: 0,
  unreadable: 0,
  withdrawn: 0,
  progress: [],
};

test('a period is summed up in a sentence', () => {
  const week = { ...empty, changes: 41, byKind: { person: 12, bot: 0, agent: 29 }, introduced: 6, fixed: 9 };
  expect(describeSummary(week, true)).toBe('41 changes, 29 by agents; 6 findings introduced, 9 fixed');
  expect(describeSummary({ ...week, waiting: 2, withdrawn: 1 }, false)).toBe(
    '41 changes, 29 by agents; 6 findings introduced, 9 fixed so far; 2 waiting, 1 withdrawn',
  );
});

test('"none" is said only when it is known', () => {
  expect([true, false].map((isWhole) => describeSummary(empty, isWhole))).toEqual([
    'no changes',
    'no changes so far',
  ]);
  expect(describeSummary({ ...empty, changes: 2, waiting: 1, unreadable: 1 }, false)).toBe(
    '2 changes; 1 waiting, 1 unreadable',
  );
  const standing = { ...current, totals: null, open: {} };
  expect(describeOpen([standing])).toBe('0 open findings');
  expect(describeOpen([standing, { ...standing, isCurrent: false }])).toBe('Open findings are not known yet');
});

test('each cause of doubt names its members', () => {
  const behind = { ...current, isCurrent: false };
  expect(listDoubts([current])).toEqual([]);
  expect(
    listDoubts([
      current,
      { ...behind, repo: 'b', waiting: 3 },
      { ...behind, repo: 'c', problem: 'No route' },
      { ...behind, repo: 'd' },
    ]),
  ).toEqual([
    '3 changes of b, d are still to be worked out.',
    'The latest changes of c are unknown: No route.',
  ]);
});

test('a list is cut short only if the period reaches past it', () => {
  const cut = { ...current, listedSince: '2025-03-01T00:00:00.000Z' };
  expect(cutShort([current, cut], '2025-04-01T00:00:00.000Z')).toEqual([]);
  expect(cutShort([current, cut], '2025-02-01T00:00:00.000Z')).toEqual([cut]);
  expect(cutShort([current, cut], undefined)).toEqual([cut]);
});
