import { callGraph } from '../feeds/call-graph.ts';
import { gitHeat } from '../feeds/git-heat.ts';
import { importGraph } from '../feeds/import-graph.ts';
import { changeCoupling } from '../lenses/change-coupling.ts';
import { changeRisk } from '../lenses/change-risk.ts';
import { churn } from '../lenses/churn.ts';
import { codeAge } from '../lenses/code-age.ts';
import { complexity } from '../lenses/complexity.ts';
import { deadCode } from '../lenses/dead-code.ts';
import { duplicates } from '../lenses/duplicates.ts';
import { genericCost } from '../lenses/generic-cost.ts';
import { hotspots } from '../lenses/hotspots.ts';
import { importCycles } from '../lenses/import-cycles.ts';
import { ownership } from '../lenses/ownership.ts';
import { testGaps } from '../lenses/test-gaps.ts';
import { versionSkew } from '../lenses/version-skew.ts';
import type { Fold } from './define-fold.ts';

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
