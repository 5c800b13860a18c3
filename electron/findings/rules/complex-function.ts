import type { Tokens } from '../../facts/source-facts.ts';
import { memoize, remembered } from '../../feeds/memoize.ts';
import { type Func, productFunctions } from '../functions.ts';
import { type Rule, type Spot, judgeFunctions, spotAt } from '../rule.ts';
import type { Source, Tree } from '../tree.ts';
import { tokensOf } from '../words.ts';

/** The complexity of a function that was past the limit already, before it grew. */
type Undo = number;

const CASE = tokensOf('case');
const ARM = tokensOf('=>');
const SWITCH = tokensOf('switch match');
/** A table has this many cases for each `switch` or `match` at least, and little else. */
const CASES_PER_TABLE = 10;
const OTHER_BRANCHES_SHARE = 1 / 3;

/** By a file's tokens, and then by function, since either can change alone. */
const counted = memoize<Tokens, Map<Func, [cases: number, tables: number]>>(() => new Map());

/** Whether its complexity is that of a long list of cases, which is read one case at a time. */
function isFlatTable(tree: Tree, func: Func): boolean {
  const { file, tokens } = tree.sources.get(func.path) as Required<Source>;
  const count = (words: ReadonlySet<number | undefined>): number =>
    tree.tokensIn(func.path, func).filter((token) => words.has(token)).length;
  const [cases, tables] = remembered(counted(tokens), func, () => [
    count(file.language === 'rust' ? ARM : CASE),
    count(SWITCH),
  ]);
  const others = func.symbol.ccn - cases;
  const { max_ccn } = tree.terms.rules.complex_function;
  return cases >= CASES_PER_TABLE * Math.max(1, tables) && others <= max_ccn * OTHER_BRANCHES_SHARE;
}

function spotOf(tree: Tree, func: Func, was?: Func): Spot<Undo> {
  const isFlat = isFlatTable(tree, func);
  const message = [
    `${func.label} has complexity ${func.symbol.ccn}`,
    isFlat ? ', as a flat table of cases' : '',
    was && was.symbol.ccn !== func.symbol.ccn ? `; it was ${was.symbol.ccn}` : '',
  ];
  return spotAt(tree, func, message.join(''), !isFlat);
}

export const complexFunctions = memoize((tree: Tree): Map<Func, Spot<Undo>> => {
  const { max_ccn } = tree.terms.rules.complex_function;
  const past = productFunctions(tree).filter(({ symbol }) => symbol.ccn > max_ccn);
  return new Map(past.map((func) => [func, spotOf(tree, func)]));
});

export const complexFunction: Rule<Undo> = {
  name: 'complex_function',
  isConcerned: ({ before, after }) =>
    [...before.functions, ...after.functions].some(
      ({ symbol }) => symbol.ccn > after.tree.terms.rules.complex_function.max_ccn,
    ),
  standing: (tree) => [...complexFunctions(tree).values()],
  judge(difference) {
    const { before, after } = difference;
    const { growth } = after.tree.terms.rules.complex_function;
    const introduced = [...complexFunctions(after.tree).keys()].flatMap((func) => {
      const was = after.functionThere(func);
      if (!was || !complexFunctions(before.tree).has(was)) return spotOf(after.tree, func, was);
      if (func.symbol.ccn < was.symbol.ccn + growth) return [];
      return { ...spotOf(after.tree, func, was), undo: was.symbol.ccn };
    });
    return { ...judgeFunctions(difference, complexFunctions), introduced };
  },
  isUndone: ({ path, line, label, undo }, { after }) =>
    after.functions.some(
      (func) => func.path === path && func.line === line && func.label === label && func.symbol.ccn <= undo,
    ),
};
