import { expect, test } from 'vitest';
import type { MemberGraph } from '../../shared/contract/impact.ts';
import { NODE, layOut, tellingEdges } from './lay-out.ts';
import { passesOf, routeEdge } from './route-edge.ts';

function graphOf(stages: string[][], edges: string[]): MemberGraph {
  return {
    members: stages.flatMap((repos, at) => repos.map((repo) => ({ repo, stage: at + 1, cycle: [] }))),
    edges: edges.map((written) => {
      const [from = '', to = '', mark] = written.split(' ');
      return { from, to, development: mark === 'dev', skewed: mark === 'skewed', requirements: [] };
    }),
    gaps: [],
  };
}

test('leaves out an edge that a longer way implies, unless it is skewed, and none of a cycle', () => {
  const edges = ['b a', 'c b', 'd b', 'c d', 'd c', 'c a', 'e c', 'e a skewed', 'e b', 'a e dev'];
  const kept = tellingEdges(graphOf([['a'], ['b'], ['c', 'd'], ['e']], edges));
  expect(kept.map(({ from, to }) => from + to)).toEqual(['ba', 'cb', 'db', 'cd', 'dc', 'ec', 'ea']);
});

test('wraps a wide stage, so that no box leaves the picture or covers another, and no edge runs behind one', () => {
  const many = Array.from({ length: 40 }, (_, at) => `m${at}`);
  const { centres, height } = layOut(
    graphOf(
      [['base', 'alone'], many],
      many.map((repo) => `${repo} base`),
    ),
    486,
  );
  expect([...centres.keys()]).toEqual(['base', ...many]);
  const boxes = [...centres.values()];
  expect(passesOf(boxes[40]!, boxes[0]!, boxes, 486)).toHaveLength(19);
  for (const box of boxes) {
    expect(box.x + NODE.width / 2).toBeLessThanOrEqual(486);
    expect(box.y + NODE.height / 2).toBeLessThanOrEqual(height);
    const covered = boxes.filter(
      ({ x, y }) => Math.abs(x - box.x) < NODE.width && Math.abs(y - box.y) < NODE.height,
    );
    expect(covered).toEqual([box]);
    const isBehind = (pass: typeof box) =>
      boxes.some(({ x, y }) => y === pass.y && Math.abs(x - pass.x) < NODE.width / 2);
    expect(passesOf(box, boxes[0]!, boxes, 486).filter(isBehind)).toEqual([]);
  }
});

test('edges to different members pass a column side by side, within the picture, and their marks stand apart', () => {
  const graph = graphOf([['a'], ['b'], ['c'], ['d'], ['e']], ['b a', 'c b', 'd c', 'e d']);
  const gapsOf = (xs: number[]): number[] => xs.slice(1).map((x, at) => xs[at]! - x);
  const drawn = (width: number): { lanes: number[]; marks: number[] } => {
    const boxes = [...layOut(graph, width).centres.values()];
    const targets = boxes.slice(0, 3);
    return {
      lanes: targets.map((to) => passesOf(boxes[4]!, to, boxes, width)[0]!.x),
      marks: targets.map((to) => routeEdge(boxes[4]!, to, boxes, width).mark.x),
    };
  };
  expect(gapsOf(drawn(900).lanes)).toEqual([20, 20]);
  expect(Math.min(...gapsOf(drawn(900).marks))).toBeGreaterThan(16);
  expect(Math.min(...gapsOf(drawn(300).lanes))).toBeGreaterThan(5);
  expect(Math.max(...drawn(300).lanes)).toBeLessThan(300);
});
