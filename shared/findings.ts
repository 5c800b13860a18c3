// Kept apart from the contract, so that `check` need not build its schemas.
import type { Finding } from './contract/findings.ts';

export const RULE_NAMES = [
  'complex_function',
  'duplicate_block',
  'import_cycle',
  'dead_function',
  'version_skew',
  'dependency_downgrade',
  'tests_removed',
  'untested_function',
  'binary_growth',
] as const;

export const MAX_REASON_LENGTH = 1000;
/** Of one change: the findings that it introduced, those that it fixed, and its unread files. */
export const MAX_OF_A_CHANGE = 200;

export function failsCheck({ gates, accepted }: Finding): boolean {
  return gates && !accepted;
}
