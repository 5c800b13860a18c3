import { z } from 'zod';
import { defineLens } from '../facts/define-fold.ts';
import { importGraph } from '../feeds/import-graph.ts';
import { isProductCode } from '../feeds/product-code.ts';
import { type Graph, shortestCycle, stronglyConnected } from './import-cycles/graph.ts';

export const importCycles = defineLens({
  name: 'import_cycles',
  version: 3,
  question: 'What is tangled?',
  howToRead:
    'Every file of a group reaches every other through imports; in its shortest cycle each file imports the next, and the last the first.',
  inputs: [],
  feeds: [importGraph],
  params: z.object({
    type_imports: z.boolean().default(false),
    deferred_imports: z.boolean().default(true),
  }),
  columns: {
    group: 'integer',
    files: 'integer',
    paths: 'list',
    cycle: 'list',
    path: 'path',
    line: 'line',
    product: 'boolean',
  },
  whenRead: { group: 'row_number() OVER (PARTITION BY repo ORDER BY product DESC, files DESC, _key)' },
  key: ({ paths }) => paths[0] ?? '',
  order: ['product DESC, files DESC'],
  problem: { means: 'groups of product files that import each other', among: 'product' },
  fold(input, { type_imports, deferred_imports, fixtures }) {
    const edges = input.import_graph.filter(
      ({ kind }) =>
        kind === 'static' || (kind === 'type' && type_imports) || (kind === 'deferred' && deferred_imports),
    );
    const byPath = Map.groupBy(edges, ({ path }) => path);
    const graph: Graph = new Map([...byPath].map(([path, own]) => [path, own.map(({ target }) => target)]));
    const rows = stronglyConnected(graph)
      .filter((paths) => paths.length > 1)
      .map((paths) => paths.sort())
      .map((paths) => {
        const cycle = shortestCycle(graph, paths);
        const [path = '', second] = cycle;
        const line = byPath.get(path)?.find(({ target }) => target === second)?.line ?? 1;
        const product = paths.some((one) => isProductCode(one, fixtures));
        return { files: paths.length, paths, cycle, path, line, product };
      });
    return { rows, whyEmpty: 'No chain of imports leads from a file back to itself.' };
  },
});
