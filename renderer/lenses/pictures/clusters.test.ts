import { expect, test } from 'vitest';
import { clusterPairs } from './clusters.ts';

const pair = (repo: string, a: string, b: string) => ({ repo, path_a: a, path_b: b });

test('a cluster stands together, and the same path in two members is two files', () => {
  const { nodes } = clusterPairs([pair('x', 'a', 'b'), pair('y', 'a', 'b'), pair('x', 'b', 'c')], 10);
  expect(nodes.map(({ repo, path, cluster }) => `${repo}${path}${cluster}`)).toEqual([
    'xa0',
    'xb0',
    'xc0',
    'ya1',
    'yb1',
  ]);
});

test('past the limit, only pairs between files already drawn are added', () => {
  const { nodes, links } = clusterPairs(
    [pair('x', 'a', 'b'), pair('x', 'b', 'c'), pair('x', 'c', 'd'), pair('x', 'a', 'c')],
    3,
  );
  expect(nodes).toHaveLength(3);
  expect(links.map(({ a, b }) => a.path + b.path)).toEqual(['ab', 'bc', 'ac']);
});
