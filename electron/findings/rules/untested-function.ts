import { memoize } from '../../feeds/memoize.ts';
import { testGaps } from '../../lenses/test-gaps.ts';
import { type Func, functionsIn, isProduct } from '../functions.ts';
import { type Rule, spotAt } from '../rule.ts';
import type { Tree } from '../tree.ts';

const gapsByPath = memoize((tree: Tree) => Map.groupBy(tree.rowsOf(testGaps), ({ path }) => path));

function isUnreached(tree: Tree, { path, line, symbol }: Func): boolean {
  return (
    gapsByPath(tree)
      .get(path)
      ?.some((row) => row.line === line && row.function === symbol.name) ?? false
  );
}

export const untestedFunction: Rule<true> = {
  name: 'untested_function',
  judge({ after }) {
    const { tree } = after;
    const { min_ccn } = tree.terms.rules.untested_function;
    const introduced = after.functions
      .filter((func) => func.symbol.ccn >= min_ccn && !after.functionThere(func) && isProduct(tree, func))
      .filter((func) => isUnreached(tree, func))
      .map((func) => ({
        ...spotAt(
          tree,
          func,
          `${func.label} is new, with complexity ${func.symbol.ccn}, and no test seems to reach it`,
          false,
        ),
        yieldsUpTo: func.endLine,
        undo: true as const,
      }));
    return { introduced };
  },
  isUndone({ path, line, label }, { before, after }) {
    if (before.functions.length + after.functions.length === 0) return false;
    return !functionsIn(after.tree, path).some(
      (func) => func.line === line && func.label === label && isUnreached(after.tree, func),
    );
  },
};
