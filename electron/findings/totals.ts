import type { Totals } from '../../shared/contract/changes.ts';
import { complexFunctions } from './rules/complex-function.ts';
import { deadFunctions } from './rules/dead-function.ts';
import { longBlocks } from './rules/duplicate-block.ts';
import { cycleGroups } from './rules/import-cycle.ts';
import { testsIn } from './test-cases.ts';
import type { Tree } from './tree.ts';

function sum<T>(items: Iterable<T>, of: (item: T) => number): number {
  return Iterator.from(items).reduce((total, item) => total + of(item), 0);
}

/** A line that is in several blocks counts once. */
function countDuplicatedLines(tree: Tree): number {
  const byPath = Map.groupBy(
    longBlocks(tree).flatMap(({ places }) => places),
    ({ path }) => path,
  );
  return sum(byPath.values(), (places) => {
    let counted = 0;
    return sum(
      places.sort((a, b) => a.line - b.line),
      ({ line, endLine }) => {
        const from = Math.max(counted, line - 1);
        counted = Math.max(counted, endLine);
        return counted - from;
      },
    );
  });
}

export function totalsOf(tree: Tree, openFindings: number): Totals {
  const { files, tokens } = tree.tables;
  return {
    productLines: sum(files, ({ path, lines, skipped }) =>
      skipped === null && tree.isProduct(path) ? (lines ?? 0) : 0,
    ),
    complexFunctions: complexFunctions(tree).size,
    duplicatedLines: countDuplicatedLines(tree),
    filesInCycles: sum(cycleGroups(tree), ({ paths }) => paths.length),
    deadFunctions: deadFunctions(tree).size,
    tests: sum(tokens, ({ path }) => testsIn(tree, path).length),
    openFindings,
  };
}
