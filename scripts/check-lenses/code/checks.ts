import type { Check } from '../check.ts';
import { complexityCheck } from './complexity.ts';
import { deadCodeCheck } from './dead-code.ts';
import { genericCostCheck } from './generic-cost.ts';
import { testGapsCheck } from './test-gaps.ts';

export const codeChecks: readonly Check[] = [complexityCheck, deadCodeCheck, testGapsCheck, genericCostCheck];
