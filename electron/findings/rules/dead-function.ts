import { memoize } from '../../feeds/memoize.ts';
import { deadCode } from '../../lenses/dead-code.ts';
import { type Func, functionOfRow, isProduct } from '../functions.ts';
import { type Rule, type Spot, judgeFunctions, spotAt } from '../rule.ts';
import type { Tree } from '../tree.ts';

export const deadFunctions = memoize(
  (tree: Tree): Map<Func, Spot> =>
    new Map(
      tree.rowsOf(deadCode).flatMap((row) => {
        const func = functionOfRow(tree, row);
        if (!func || !isProduct(tree, func)) return [];
        return [[func, spotAt(tree, func, `${func.label} is private, and no live code names it`)] as const];
      }),
    ),
);

export const deadFunction: Rule = {
  name: 'dead_function',
  standing: (tree) => [...deadFunctions(tree).values()],
  judge: (difference) => judgeFunctions(difference, deadFunctions),
};
