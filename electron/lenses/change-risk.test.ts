import { expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { changeRisk } from './change-risk.ts';
import { isFix } from './change-risk/measures.ts';
import { FACTORS } from './change-risk/model.ts';
import weights from './change-risk/weights.json' with { type: 'json' };
import { type Step, historyOf, times } from './history.fixture.ts';

const rowsOf = (steps: Step[], skipped?: string[]) => foldAlone(changeRisk, historyOf(steps, skipped)).rows;
const lastOf = (steps: Step[], skipped?: string[]) =>
  rowsOf(steps, skipped).find(({ commit }) => commit === `c${steps.length - 1}`)!;

it('has a fitted weight for each factor', () => {
  expect(Object.keys(weights.factors)).toEqual(FACTORS.map(({ name }) => name));
});

it('scores product code over prose, and a large change over a small one', () => {
  const large = lastOf([{ files: { 'a.rs': [400, 0] } }]);
  expect(large.reasons).toContain('adds 400 lines');
  expect(large.score).toBeGreaterThan(lastOf([{ files: { 'a.md': [400, 0] } }]).score);
  expect(large.score).toBeGreaterThan(lastOf([{ files: { 'a.rs': [4, 0] } }]).score);
  expect(lastOf([{ files: { 'a.rs': [10 ** 9, 10 ** 9] } }]).score).toBeLessThanOrEqual(100);
});

it("raises the score by a file's earlier fixes, and says so", () => {
  const after = (subject: string) =>
    lastOf([...times(6, { files: ['a.rs'], subject }), { files: { 'a.rs': [30, 0] } }]);
  expect(after('Fix a leak').score).toBeGreaterThan(after('Add a flag').score);
  expect(after('Fix a leak').reasons).toContain('a.rs was fixed in 6 of its 6 earlier commits');
});

it('lets no later commit change a score', () => {
  const early: Step[] = [{ files: { 'a.rs': [50, 0] } }, { files: { 'a.rs': [9, 3] }, subject: 'Fix' }];
  const later = rowsOf([...early, ...times(20, { files: ['a.rs'], subject: 'Fix' })]);
  expect(later).toEqual(expect.arrayContaining(rowsOf(early)));
});

it('takes no notice of a lock file', () => {
  expect(lastOf([{ files: { 'Cargo.lock': [900, 800] } }], ['Cargo.lock'])).toMatchObject({
    score: 0,
    reasons: [],
  });
});

it('lists recent commits before riskier old ones', () => {
  const rows = rowsOf([
    { files: { 'a.rs': [900, 0] }, date: '2020-01-01' },
    { files: { 'a.rs': [90, 0] }, date: '2024-01-01' },
    { files: { 'a.rs': [9, 0] }, date: '2024-01-02' },
  ]);
  expect(rows.map(({ commit }) => commit)).toEqual(['c1', 'c2', 'c0']);
});

it('knows a fix by a whole word of its subject', () => {
  const fixes = ['fix(io): close twice', 'Fixes #12', 'Hotfix for a crash'];
  expect([...fixes, 'Add a prefix', 'Add fixtures', 'Debug output'].filter(isFix)).toEqual(fixes);
});
