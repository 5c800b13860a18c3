import type { Edge, MemberGraph, Placed, Requirement } from '../../shared/contract/impact.ts';
import { stronglyConnected } from '../lenses/import-cycles/graph.ts';
import type { Link } from './links.ts';

const MAX_REQUIREMENTS = 20;

function isForDevelopment({ place, required }: Link): boolean {
  return place !== 'product' || required.scope === 'dev';
}

function requirementOf(link: Link): Requirement {
  const { required, published } = link;
  return {
    package: required.name,
    requirement: required.passedOver ?? required.requirement,
    version: published.requirement || null,
    otherVersion: link.isOtherVersion,
    scope: isForDevelopment(link) ? 'dev' : required.scope,
    path: required.path,
    line: required.line ?? null,
  };
}

function edgeOf(same: Link[]): Edge {
  const { from, to } = same[0] as Link;
  const weightOf = (link: Link): number => 2 * Number(link.isOtherVersion) + Number(!isForDevelopment(link));
  return {
    from,
    to,
    development: same.every(isForDevelopment),
    skewed: same.some(({ isOtherVersion }) => isOtherVersion),
    requirements: same
      .toSorted((a, b) => weightOf(b) - weightOf(a))
      .slice(0, MAX_REQUIREMENTS)
      .map(requirementOf),
  };
}

/** Members that require each other are one group. A group comes after all that it requires. */
function groupsOf(repos: readonly string[], links: readonly Link[]): string[][] {
  const byMember = Map.groupBy(links, ({ from }) => from);
  return stronglyConnected(
    new Map(repos.map((repo) => [repo, byMember.get(repo)?.map(({ to }) => to) ?? []])),
  );
}

/** What only tests need is not waited for. Nor is another version, where that would close a cycle. */
function inBuildOrder(repos: readonly string[], links: readonly Link[]): Placed[] {
  const needed = links.filter((link) => !isForDevelopment(link));
  const tangleOf = new Map(groupsOf(repos, needed).flatMap((group) => group.map((repo) => [repo, group])));
  const binding = needed.filter(
    ({ from, to, isOtherVersion }) => !isOtherVersion || tangleOf.get(from) !== tangleOf.get(to),
  );
  const byMember = Map.groupBy(binding, ({ from }) => from);
  const placed = new Map<string, Placed>();
  for (const group of groupsOf(repos, binding)) {
    const before = group
      .flatMap((repo) => byMember.get(repo) ?? [])
      .reduce((latest, { to }) => Math.max(latest, placed.get(to)?.stage ?? 0), 0);
    for (const repo of group)
      placed.set(repo, { repo, stage: before + 1, cycle: group.filter((other) => other !== repo).sort() });
  }
  return repos.map((repo) => placed.get(repo) as Placed).sort((a, b) => a.stage - b.stage);
}

/** Examples and fixtures are left out, as version_skew leaves them out. */
export function graphOf(repos: readonly string[], links: readonly Link[]): Omit<MemberGraph, 'gaps'> {
  const counted = links.filter(({ place }) => place !== 'fixture');
  return {
    members: inBuildOrder(repos, counted),
    edges: Array.from(Map.groupBy(counted, ({ from, to }) => `${from}\0${to}`).values(), edgeOf),
  };
}
