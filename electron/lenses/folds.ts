import type { Fold } from '../facts/define-fold.ts';
import { callGraph } from '../feeds/call-graph.ts';
import { gitHeat } from '../feeds/git-heat.ts';
import { importGraph } from '../feeds/import-graph.ts';
import { changeCoupling } from './change-coupling.ts';
import { changeRisk } from './change-risk.ts';
import { churn } from './churn.ts';
import { codeAge } from './code-age.ts';
import { complexity } from './complexity.ts';
import { deadCode } from './dead-code.ts';
import { duplicates } from './duplicates.ts';
import { genericCost } from './generic-cost.ts';
import { hotspots } from './hotspots.ts';
import { importCycles } from './import-cycles.ts';
import { ownership } from './ownership.ts';
import { testGaps } from './test-gaps.ts';
import { versionSkew } from './version-skew.ts';

/** Every feed and lens, in chain order. A feed stands before its readers. */
export const FOLDS: readonly Fold[] = [
  gitHeat,
  importGraph,
  callGraph,
  changeRisk,
  hotspots,
  changeCoupling,
  ownership,
  codeAge,
  churn,
  complexity,
  duplicates,
  importCycles,
  deadCode,
  testGaps,
  versionSkew,
  genericCost,
];

export function findFold(name: string): Fold | undefined {
  return FOLDS.find((fold) => fold.name === name);
}
