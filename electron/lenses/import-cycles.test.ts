import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { importCycles } from './import-cycles.ts';

/** Each edge is "from to" or "from to kind". */
function fold(edges: string[], params = {}) {
  const import_graph = edges.map((edge, index) => {
    const [path = '', target = '', kind = 'static'] = edge.split(' ');
    return { path, target, kind, line: index + 1 };
  });
  return foldAlone(importCycles, { import_graph }, params).rows;
}

it('lists each group, the largest first, with a shortest cycle and where that starts', () => {
  expect(fold(['x y', 'y x', 'a b', 'b c', 'c d', 'd a', 'd b', 'd x', 'outside a'])).toEqual([
    {
      group: 1,
      files: 4,
      paths: ['a', 'b', 'c', 'd'],
      cycle: ['b', 'c', 'd'],
      path: 'b',
      line: 4,
      product: false,
    },
    { group: 2, files: 2, paths: ['x', 'y'], cycle: ['x', 'y'], path: 'x', line: 1, product: false },
  ]);
});

it('lists a group with product code before a larger one of fixtures', () => {
  const edges = [
    'tests/a.ts tests/b.ts',
    'tests/b.ts tests/c.ts',
    'tests/c.ts tests/a.ts',
    'x.ts y.ts',
    'y.ts x.ts',
  ];
  expect(fold(edges)).toMatchObject([
    { group: 1, files: 2, product: true },
    { group: 2, files: 3, product: false },
  ]);
});

it.each([
  ['nested', {}, 0],
  ['test', {}, 0],
  ['type', {}, 0],
  ['type', { type_imports: true }, 1],
  ['deferred', {}, 1],
  ['deferred', { deferred_imports: false }, 0],
])('with a %s import and %o finds %i', (kind, params, groups) => {
  expect(fold(['a b', `b a ${kind}`], params)).toHaveLength(groups);
});

it('takes a chain deeper than the call stack', () => {
  const chain = Array.from({ length: 30_000 }, (_, index) => `f${index} f${index + 1}`);
  expect(fold([...chain, 'f30000 f29999'])).toMatchObject([{ paths: ['f29999', 'f30000'] }]);
});

it('gives the whole of one long ring', () => {
  const names = Array.from({ length: 3000 }, (_, index) => `f${1000 + index}`);
  expect(fold(names.map((name, index) => `${name} ${names[index + 1] ?? names[0]}`))).toMatchObject([
    { cycle: names },
  ]);
});

it('agrees with all shortest distances on random graphs', () => {
  const nodes = [0, 1, 2, 3, 4, 5, 6, 7];
  const edge = fc.tuple(fc.nat(7), fc.nat(7)).filter(([a, b]) => a !== b);
  fc.assert(
    fc.property(fc.array(edge, { maxLength: 16, size: 'max' }), (edges) => {
      const far = nodes.map((a) =>
        nodes.map((b) => (edges.some(([x, y]) => x === a && y === b) ? 1 : Infinity)),
      );
      for (const k of nodes)
        for (const a of nodes)
          for (const b of nodes) far[a]![b] = Math.min(far[a]![b]!, far[a]![k]! + far[k]![b]!);
      const groups = nodes
        .map((a) => nodes.filter((b) => far[a]![b]! + far[b]![a]! < Infinity).join())
        .filter(Boolean);
      const names = edges.map((pair) => pair.join(' '));
      const rows = fold(names);
      expect(rows.map(({ paths }) => paths.join()).sort()).toEqual([...new Set(groups)].sort());
      for (const { paths, cycle } of rows) {
        expect(cycle.length).toBe(Math.min(...paths.map((a) => far[+a]![+a]!)));
        cycle.forEach((from, index) =>
          expect(names).toContain(`${from} ${cycle[(index + 1) % cycle.length]}`),
        );
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
