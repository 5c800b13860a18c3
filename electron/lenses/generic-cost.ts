import { defineLens } from '../facts/define-fold.ts';
import { indexFunctions } from '../feeds/calls/function-index.ts';
import { countInstantiations } from './generic-cost/instantiations.ts';

export const genericCost = defineLens({
  name: 'generic_cost',
  version: 2,
  question: 'Which generics bloat the build?',
  howToRead:
    "An estimate: cost is a generic function's size in tokens times the distinct sets of types that this member, its tests included, seems to use it with. Moving the body of a costly one into a plain function shortens the build.",
  estimate: true,
  inputs: ['symbol_facts', 'call_edges'],
  columns: {
    path: 'path',
    function: 'text',
    owner: 'text?',
    line: 'line',
    size: 'integer',
    instantiations: 'integer',
    cost: 'integer',
    type_parameters: 'list',
    is_test: 'boolean',
  },
  fold(input) {
    const index = indexFunctions(input.symbol_facts);
    const counts = countInstantiations(index, input.call_edges);
    const rows = [];
    for (const each of index.byLabel.values()) {
      const { name, owner, line, size, generic, isTest } = each.symbol;
      if (!generic) continue;
      // Whoever wrote it meant it to be used once at least, if only by another crate.
      const instantiations = Math.max(1, counts.get(each) ?? 0);
      rows.push({
        path: each.file.path,
        function: name,
        owner,
        line,
        size,
        instantiations,
        cost: size * instantiations,
        type_parameters: [...generic.inherited, ...generic.own],
        is_test: isTest || each.file.isTest,
      });
    }
    rows.sort((a, b) => Number(a.is_test) - Number(b.is_test) || b.cost - a.cost);
    return {
      rows,
      whyEmpty:
        'This member has no generic functions in Rust or Go, whose compilers copy them for each type.',
    };
  },
});
