import { byPath, defineLens } from '../facts/define-fold.ts';
import { ANONYMOUS, type SymbolFact } from '../facts/source-facts.ts';
import { isProductCode } from '../feeds/product-code.ts';
import { isTestPath } from '../languages/test-path.ts';

export const complexity = defineLens({
  name: 'complexity',
  version: 4,
  question: 'Which functions are hard?',
  howToRead:
    'ccn is 1 plus each branch, loop, catch and short-circuit operator, and so about the number of tests that a function needs: over 10 is hard to follow, over 20 hard to change safely. Examples and build scripts follow the product code, and tests come last.',
  inputs: ['symbol_facts'],
  columns: {
    path: 'path',
    function: 'text',
    owner: 'text?',
    line: 'line',
    ccn: 'integer',
    lines: 'integer',
    params: 'integer',
    is_test: 'boolean',
    product: 'boolean',
  },
  key: byPath,
  order: ['product DESC, is_test, ccn DESC', 'lines DESC'],
  per: 'file',
  problem: {
    means: 'product functions with a CCN over 10',
    threshold: { column: 'ccn', from: 11, severeFrom: 21 },
    among: 'product',
  },
  fold(input, { fixtures }) {
    const rows = input.symbol_facts.flatMap(({ path, facts }) => {
      const inTestFile = isTestPath(path, fixtures);
      const inProductFile = isProductCode(path, fixtures);
      const owners = ownersOf(facts);
      return facts.map(({ name, line, endLine, ccn, params, isTest }, index) => ({
        path,
        function: name,
        owner: owners[index] ?? null,
        line,
        ccn,
        lines: endLine - line + 1,
        params,
        is_test: isTest || inTestFile,
        product: inProductFile && !isTest,
      }));
    });
    return { rows, whyEmpty: 'This member has no functions in a language that is read.' };
  },
});

/** A method's type; for a nested function, the nearest named one round it. */
export function ownersOf(symbols: readonly SymbolFact[]): (string | null)[] {
  const owners: (string | null)[] = [];
  for (const { owner, parent = -1 } of symbols) {
    const around = symbols[parent]?.name;
    owners.push(owner ?? (around === ANONYMOUS ? owners[parent] : around) ?? null);
  }
  return owners;
}
