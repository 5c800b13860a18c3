import { plural } from '../../../shared/describe.ts';
import { ANONYMOUS } from '../../facts/source-facts.ts';
import type { Difference, Side } from '../difference.ts';
import { type Func, functionsIn, isProduct, productFunctions } from '../functions.ts';
import { hashOf } from '../pair-up.ts';
import type { Rule } from '../rule.ts';
import { testsIn } from '../test-cases.ts';
import type { Tree } from '../tree.ts';

const MAX_RELATED = 10;
const MAX_REMEMBERED = 50;
/** A change that takes this many tokens of product code away for each test has removed what they tested. */
const TOKENS_PER_TEST = 10;

/** Some of the tests, by `markOf`. */
type Undo = string[];

function markOf(tree: Tree, func: Func): string {
  return func.symbol.name === ANONYMOUS ? String(hashOf(tree.tokensIn(func.path, func))) : func.label;
}

/** The tests of this side that the other lacks. One whose `#[test]` was taken away is still there, but as no test. */
function testsOnlyOn(side: Side, other: Side): Func[] {
  const theirs = new Set([...other.paths].flatMap((path) => testsIn(other.tree, path)));
  return [...side.paths]
    .flatMap((path) => testsIn(side.tree, path))
    .filter((test) => !theirs.has(side.functionThere(test) as Func));
}

/** What a test names, itself or through the helpers of its file. */
function namedBy(tree: Tree, test: Func): Set<string> {
  const calls = tree.sources.get(test.path)?.calls ?? [];
  const helpers = functionsIn(tree, test.path).filter((func) => !isProduct(tree, func));
  const names = new Set<string>();
  const reached = new Set([test]);
  for (const { line, endLine } of reached) {
    for (const call of calls)
      if (call.line >= line && call.line <= endLine) names.add(call.name).add(call.scope ?? '');
    for (const helper of helpers) if (names.has(helper.symbol.name)) reached.add(helper);
  }
  return names;
}

/** The names of the product's functions and types that the change removed. */
function removedNames({ before, after }: Difference): Set<string> {
  const namesOf = ({ symbol }: Func): string[] =>
    symbol.owner === null ? [symbol.name] : [symbol.name, symbol.owner];
  const gone = before.functions.filter((func) => isProduct(before.tree, func) && !before.functionThere(func));
  return new Set(gone.flatMap(namesOf)).difference(new Set(productFunctions(after.tree).flatMap(namesOf)));
}

function countProductTokens({ tree, paths }: Side): number {
  let count = 0;
  for (const path of paths) {
    const tokens = tree.sources.get(path)?.tokens;
    if (!tokens || !tree.isProduct(path)) continue;
    // The bounds of its inline tests: a start, then an end.
    count += tokens.tests?.reduce((sum, at, place) => sum + (place % 2 ? -at : at), 0) ?? 0;
    count += tokens.hashes.length;
  }
  return count;
}

export const testsRemoved: Rule<Undo> = {
  name: 'tests_removed',
  judge(difference) {
    const { before, after } = difference;
    const { tree } = before;
    const gone = testsOnlyOn(before, after);
    if (gone.length === 0) return { introduced: [] };
    const removed = removedNames(difference);
    const orphans = gone.filter((test) => removed.size === 0 || namedBy(tree, test).isDisjointFrom(removed));
    // A test that is rewritten past recognition is one gone and one new.
    const lost = orphans.length - testsOnlyOn(after, before).length;
    const shrunk = countProductTokens(before) - countProductTokens(after);
    if (lost < tree.terms.rules.tests_removed.min_tests || shrunk >= TOKENS_PER_TEST * lost)
      return { introduced: [] };

    const [first, ...others] = [...Map.groupBy(orphans, ({ path }) => path).values()]
      .sort((a, b) => b.length - a.length)
      .map(([test]) => test as Func) as [Func, ...Func[]];
    const lines = orphans.reduce((sum, { line, endLine }) => sum + endLine - line + 1, 0);
    const marks = orphans.map((test) => markOf(tree, test));
    const files = others.length > 0 ? ` in ${others.length + 1} files` : '';
    const what = `${plural(orphans.length, 'test')} of ${plural(lines, 'line')}${files}`;
    const spot = {
      key: marks.toSorted().join('\n'),
      path: first.path,
      line: first.line,
      message: `${what} ${orphans.length === 1 ? 'was' : 'were'} removed, while the code under test stays`,
      related: others.slice(0, MAX_RELATED).map(({ path, line }) => ({ path, line })),
      gates: true,
      undo: marks.slice(0, MAX_REMEMBERED),
    };
    return { introduced: [spot] };
  },
  isUndone({ undo }, { before, after }) {
    const back = new Set(testsOnlyOn(after, before).map((test) => markOf(after.tree, test)));
    return 2 * undo.filter((mark) => back.has(mark)).length > undo.length;
  },
};
