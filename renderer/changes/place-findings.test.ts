import { expect, test } from 'vitest';
import type { FileDiff } from '../../shared/contract/diff.ts';
import type { Finding, RuleName } from '../../shared/contract/findings.ts';
import { gapOf, isInFile, type Noted } from './place-findings.ts';

const file: FileDiff = {
  path: 'new.rs',
  renamedFrom: 'old.rs',
  status: 'renamed',
  binary: false,
  whole: true,
  hunks: [
    { oldLine: 10, newLine: 10, heading: '', lines: [' a', '+b', '+c'] },
    { oldLine: 50, newLine: 52, heading: '', lines: ['-d', ' e'] },
  ],
};

function noted(path: string, line: number, isFixed = false, rule: RuleName = 'complex_function'): Noted {
  return { finding: { rule, path, line } as Finding, isFixed };
}

test('a finding is at its line, or else between the hunks where that line is', () => {
  expect([3, 12, 13, 50, 52, 53].map((line) => gapOf(noted('new.rs', line), file))).toEqual([
    0,
    null,
    1,
    1,
    null,
    2,
  ]);
});

test.each([
  ['a fixed finding', true, 'complex_function'],
  ['removed tests', false, 'tests_removed'],
] as const)('%s: the path and the line are those before the change', (_, isFixed, rule) => {
  expect(['old.rs', 'new.rs'].map((path) => isInFile(noted(path, 1, isFixed, rule), file))).toEqual([
    true,
    false,
  ]);
  expect([12, 50].map((line) => gapOf(noted('old.rs', line, isFixed, rule), file))).toEqual([1, null]);
});
