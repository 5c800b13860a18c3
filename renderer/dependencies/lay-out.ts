import type { Edge, MemberGraph } from '../../shared/contract/impact.ts';

export const NODE = { width: 124, height: 30 };
/** Room at the left for the stages' labels. */
export const LABEL_WIDTH = 64;
const LEAST_STEP = NODE.width + 20;
const MOST_STEP = NODE.width + 110;
const LINE_HEIGHT = 44;
const STAGE_PADDING = 15;

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  height: number;
  stages: { stage: number; top: number; height: number }[];
  /** The middle of each member that has an edge, in build order and then from the left. */
  centres: Map<string, Point>;
}

/** A band a stage, from the top. A member stands near those above that it requires, so that few edges cross. */
export function layOut({ members, edges }: MemberGraph, width: number): Layout {
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const required = Map.groupBy(edges, ({ from }) => from);
  const room = width - LABEL_WIDTH;
  const perLine = Math.max(1, Math.floor(room / LEAST_STEP));
  const layout: Layout = { height: 0, stages: [], centres: new Map() };
  const pullOf = (repo: string): number => {
    const xs = required.get(repo)?.flatMap(({ to }) => layout.centres.get(to)?.x ?? []) ?? [];
    return xs.reduce((sum, x) => sum + x, 0) / Math.max(1, xs.length);
  };
  const byStage = Map.groupBy(
    members.filter(({ repo }) => linked.has(repo)),
    ({ stage }) => stage,
  );
  for (const [stage, placed] of byStage) {
    // The members of a cycle stand together.
    const repos = placed
      .map(({ repo, cycle }) => ({ repo, pull: pullOf([repo, ...cycle].sort()[0] as string) }))
      .sort((a, b) => a.pull - b.pull);
    const columns = Math.min(perLine, repos.length);
    const step = Math.min(MOST_STEP, room / columns);
    const left = LABEL_WIDTH + (room - step * (columns - 1)) / 2;
    repos.forEach(({ repo }, at) => {
      const y = layout.height + STAGE_PADDING + LINE_HEIGHT * (Math.floor(at / columns) + 0.5);
      layout.centres.set(repo, { x: left + step * (at % columns), y });
    });
    const height = 2 * STAGE_PADDING + LINE_HEIGHT * Math.ceil(repos.length / columns);
    layout.stages.push({ stage, top: layout.height, height });
    layout.height += height;
  }
  return layout;
}

/** The skewed edges, and those of shipped code that no longer way implies. They alone give the same order. */
export function tellingEdges({ members, edges }: MemberGraph): Edge[] {
  const stageOf = new Map(members.map(({ repo, stage }) => [repo, stage]));
  const shipped = edges.filter(({ development }) => !development);
  const downward = Map.groupBy(
    shipped.filter(({ from, to }) => (stageOf.get(to) ?? 0) < (stageOf.get(from) ?? 0)),
    ({ from }) => from,
  );
  const reached = new Map<string, Set<string>>();
  const implied = new Map<string, Set<string>>();
  for (const { repo } of members) {
    const direct = downward.get(repo)?.map(({ to }) => to) ?? [];
    const further = new Set(direct.flatMap((to) => [...(reached.get(to) ?? [])]));
    implied.set(repo, further);
    reached.set(repo, further.union(new Set(direct)));
  }
  return edges.filter(
    ({ from, to, skewed, development }) => skewed || (!development && !implied.get(from)?.has(to)),
  );
}
