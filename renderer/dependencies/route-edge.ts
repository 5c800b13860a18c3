import { LABEL_WIDTH, NODE, type Point } from './lay-out.ts';

/** How far an edge keeps from a box that it passes. */
const CLEARANCE = 10;
const REACH = NODE.width / 2 + CLEARANCE;
/** Where there is room: enough for the marks of two edges. */
const LANE_WIDTH = 20;
const LEVEL_REACH = 22;

export interface Route {
  path: string;
  head: string;
  /** A point on its first bend, for a mark. */
  mark: Point;
}

/**
 * Where an edge crosses each line of boxes between its ends. It keeps in line with its target, but goes round a box,
 * behind which it would seem to end. The higher the target, the wider it goes: edges to two targets must not join,
 * or nobody can tell which leads where.
 */
export function passesOf(from: Point, to: Point, centres: readonly Point[], width: number): Point[] {
  const lines = [...Map.groupBy(centres, ({ y }) => y)];
  const lane = lines.filter(([y]) => y > to.y).length;
  const between = lines
    .filter(([y]) => (y - from.y) * (y - to.y) < 0)
    .sort(([a], [b]) => Math.abs(a - to.y) - Math.abs(b - to.y));
  let { x } = to;
  const passes = between.map(([y, boxes]) => {
    const box = boxes.find((each) => Math.abs(each.x - x) < REACH);
    if (box) {
      const side = (x - box.x || from.x - x) < 0 ? -1 : 1;
      const limits = [LABEL_WIDTH, width - CLEARANCE, ...boxes.map((each) => each.x - side * REACH)];
      const room =
        Math.min(...limits.map((limit) => side * (limit - box.x)).filter((gap) => gap > 0)) - REACH;
      x = box.x + side * (REACH + lane * Math.max(0, Math.min(LANE_WIDTH, room / lines.length)));
    }
    return { x, y };
  });
  return passes.reverse();
}

/** From one member's box to another's. It leaves and arrives upright, on the side that faces its way. */
export function routeEdge(from: Point, to: Point, centres: readonly Point[], width: number): Route {
  const passes = passesOf(from, to, centres, width);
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
  // Edges from one box leave it close together, and have parted by the end of the bend.
  const t = passes.length > 0 ? 0.8 : 0.5;
  const along = (a: number, b: number, c: number, d: number): number =>
    (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t ** 3 * d;
  const bends = stops.slice(1).map((stop, at) => {
    const before = stops[at] as Point;
    const y = (before.y + stop.y) / 2 + (isLevel ? leaves * LEVEL_REACH : 0);
    const mark = { x: along(before.x, before.x, stop.x, stop.x), y: along(before.y, y, y, stop.y) };
    return { mark, curve: `C${before.x},${y} ${stop.x},${y} ${stop.x},${stop.y}` };
  });
  return {
    path: `M${start.x},${start.y}${bends.map(({ curve }) => curve).join('')}`,
    head: `${end.x},${end.y} ${end.x - 3.5},${end.y + arrives * 6} ${end.x + 3.5},${end.y + arrives * 6}`,
    mark: bends[0]?.mark ?? start,
  };
}
