import type { Dependant, Edge, MemberGraph } from './contract/impact.ts';

/** In build order. A member whose tests alone need it passes nothing on to its own dependants. */
export function dependantsOf(
  repo: string,
  { members, edges }: Pick<MemberGraph, 'members' | 'edges'>,
): Dependant[] {
  const edgesTo = Map.groupBy(edges, ({ to }) => to);
  const shipping = new Set([repo]);
  const ways = new Map<string, Edge>();
  for (const required of shipping) {
    for (const edge of edgesTo.get(required) ?? []) {
      if (!ways.has(edge.from)) ways.set(edge.from, edge);
      if (!edge.development) shipping.add(edge.from);
    }
  }
  return members.flatMap((member) => {
    const way = member.repo === repo ? undefined : ways.get(member.repo);
    if (!way) return [];
    const isDirect = way.to === repo;
    return {
      ...member,
      through: isDirect ? null : way.to,
      development: !shipping.has(member.repo),
      otherVersion: isDirect && way.skewed,
      requirements: isDirect ? way.requirements : [],
    };
  });
}
