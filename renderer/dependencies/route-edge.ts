import { NODE, type Point } from './lay-out.ts';

/** How far an edge keeps from a box that it passes. */
const CLEARANCE = 10;
const LEVEL_REACH = 22;

export interface Route {
  path: string;
  head: string;
  /** A point on its first bend, for a mark. */
  mark: Point;
}

/** Where an edge crosses each line of boxes between its ends: in line with its target, but never behind a box, where it would seem to end. */
export function passesOf(from: Point, to: Point, centres: readonly Point[]): Point[] {
  const between = centres.filter(({ y }) => (y - from.y) * (y - to.y) < 0);
  const passes = Array.from(
    Map.groupBy(between, ({ y }) => y),
    ([y, boxes]) => {
      const reach = NODE.width / 2 + CLEARANCE;
      const box = boxes.find(({ x }) => Math.abs(x - to.x) < reach);
      const side = box && box.x !== to.x ? to.x - box.x : from.x - to.x;
      return { x: box ? box.x + (side < 0 ? -reach : reach) : to.x, y };
    },
  );
  return passes.sort((a, b) => Math.abs(a.y - from.y) - Math.abs(b.y - from.y));
}

/** From one member's box to another's. It leaves and arrives upright, on the side that faces its way. */
export function routeEdge(from: Point, to: Point, centres: readonly Point[]): Route {
  const passes = passesOf(from, to, centres);
  const towards = (box: Point, next: Point): number =>
    box.x + Math.max(-1, Math.min(1, (next.x - box.x) / 250)) * (NODE.width / 2 - 10);
  // Within one line, an edge to the right runs above the boxes and one to the left below.
  const isLevel = from.y === to.y;
  const leaves = (isLevel ? from.x < to.x : to.y < from.y) ? -1 : 1;
  const arrives = isLevel ? leaves : -leaves;
  const half = NODE.height / 2;
  const start = { x: towards(from, passes[0] ?? to), y: from.y + leaves * half };
  const end = { x: towards(to, passes.at(-1) ?? from), y: to.y + arrives * (half + 1) };

  const stops = [
    start,
    ...passes.flatMap(({ x, y }) => [
      { x, y: y - leaves * half },
      { x, y: y + leaves * half },
    ]),
    end,
  ];
  const bends = stops.slice(1).map((stop, at) => {
    const before = stops[at] as Point;
    const y = (before.y + stop.y) / 2 + (isLevel ? leaves * LEVEL_REACH : 0);
    const middle = { x: (before.x + stop.x) / 2, y: (before.y + 6 * y + stop.y) / 8 };
    return { middle, curve: `C${before.x},${y} ${stop.x},${y} ${stop.x},${stop.y}` };
  });
  return {
    path: `M${start.x},${start.y}${bends.map(({ curve }) => curve).join('')}`,
    head: `${end.x},${end.y} ${end.x - 3.5},${end.y + arrives * 6} ${end.x + 3.5},${end.y + arrives * 6}`,
    mark: bends[0]?.middle ?? start,
  };
}
