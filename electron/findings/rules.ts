import type { Rule } from './rule.ts';
import { complexFunction } from './rules/complex-function.ts';
import { deadFunction } from './rules/dead-function.ts';
import { dependencyDowngrade } from './rules/dependency-downgrade.ts';
import { duplicateBlock } from './rules/duplicate-block.ts';
import { importCycle } from './rules/import-cycle.ts';
import { testsRemoved } from './rules/tests-removed.ts';
import { untestedFunction } from './rules/untested-function.ts';
import { versionSkew } from './rules/version-skew.ts';

/** In the order in which a change's findings are listed. */
export const RULES: readonly Rule[] = [
  testsRemoved,
  dependencyDowngrade,
  versionSkew,
  importCycle,
  complexFunction,
  duplicateBlock,
  deadFunction,
  untestedFunction,
];
