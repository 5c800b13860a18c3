import { byPath, defineLens } from '../facts/define-fold.ts';
import { resolveCalls } from '../feeds/calls/resolve-calls.ts';
import { isNamedIn } from '../languages/test-path.ts';
import { countInstantiations } from './generic-cost/instantiations.ts';

export const genericCost = defineLens({
  name: 'generic_cost',
  version: 4,
  question: 'Which generics bloat the build?',
  howToRead:
    "An estimate: cost is a generic function's size in tokens times the distinct sets of types that this member, its tests included, seems to use it with. Moving the body of a costly one into a plain function shortens the build.",
  estimate: true,
  reads: 'generics',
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
  key: byPath,
  order: ['is_test, cost DESC'],
  problem: {
    means: 'functions outside tests with a cost of 5,000 or more',
    threshold: { column: 'cost', from: 5000, severeFrom: 20_000 },
    among: 'NOT is_test',
  },
  fold(input, { fixtures }) {
    const calls = resolveCalls(input);
    const counts = countInstantiations(calls);
    const rows = [];
    for (const each of calls.index.functions) {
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
        is_test: isTest || each.file.isTest || isNamedIn(fixtures, each.file.path),
      });
    }
    return {
      rows,
      whyEmpty:
        'This member has no generic functions in Rust or Go, whose compilers copy them for each type.',
    };
  },
});
