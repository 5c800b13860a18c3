import { posix } from 'node:path';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import { Judge, type Member, packageOf, sharesRegistry } from '../lenses/version-skew/judge.ts';
import { parseRange, publishedVersion } from '../lenses/version-skew/ranges.ts';

/** A requirement of the member `from`, with the package of the member `to` that it names. */
export interface Link {
  from: string;
  to: string;
  required: ManifestDep;
  published: ManifestDep;
  /** Whether the requiring manifest is the product's, a benchmark's or the like, or an example's or a fixture's. */
  place: ReturnType<Judge['placeOf']>;
  /** The requirement excludes the published version. */
  isOtherVersion: boolean;
}

function excludes(
  { ecosystem, name, requirement, passedOver }: ManifestDep,
  published: ManifestDep,
): boolean {
  const version = publishedVersion(ecosystem, published.name, published.requirement);
  if (passedOver || version === undefined) return false;
  return parseRange(ecosystem, name, requirement)?.accepts(version) === false;
}

/** A private package is in no registry, so a plain range of its name means somebody else's. */
function mayMean(required: ManifestDep, published: ManifestDep): boolean {
  return (
    required.passedOver !== undefined ||
    (published.scope !== 'private' && sharesRegistry(required, published))
  );
}

/** Every requirement that names a package of another member. A member's own package of that name comes first. */
export function linkMembers(members: readonly Member[]): Link[] {
  const judge = new Judge();
  const packages = Map.groupBy(
    members.flatMap((member) =>
      member.manifest_deps
        .filter(({ role, name }) => role === 'publishes' && name !== '')
        .map((dep) => ({ repo: member.repo, dep, isSample: judge.placeOf(dep, member) === 'fixture' })),
    ),
    ({ dep }) => packageOf(dep),
  );
  return members.flatMap((member) =>
    member.manifest_deps.flatMap((required) => {
      const named = required.role === 'requires' ? (packages.get(packageOf(required)) ?? []) : [];
      const isLocal = required.passedOver === 'from a path';
      if (named.some(({ repo, isSample }) => repo === member.repo && (isLocal || !isSample))) return [];
      const meant = named.filter(({ dep, isSample }) => !isSample && mayMean(required, dep));
      return Array.from(
        Map.groupBy(meant, ({ repo }) => repo),
        ([to, offered]): Link => {
          // A Go repository may hold several major versions of one module.
          const fitting = offered.find(({ dep }) => !excludes(required, dep));
          const { dep: published } = fitting ?? (offered[0] as (typeof offered)[number]);
          const place = judge.placeOf(required, member);
          return { from: member.repo, to, required, published, place, isOtherVersion: !fitting };
        },
      );
    }),
  );
}

/** The members whose manifests may hide a link that matters to `repos`, since a package's name is not written there. */
export function findUnlinked(
  members: readonly Member[],
  repos: readonly string[],
): Record<'publishing' | 'requiring', string[]> {
  const judge = new Judge();
  const all = members.flatMap((member) =>
    member.manifest_deps
      .filter(({ role, name }) => role === 'publishes' || (role === 'requires' && name === ''))
      .filter((dep) => judge.placeOf(dep, member) !== 'fixture')
      .map((dep) => ({ ...dep, repo: member.repo })),
  );
  const published = all.filter(({ role, repo }) => role === 'publishes' && repos.includes(repo));
  const publishers = Map.groupBy(published, ({ ecosystem }) => ecosystem);
  // A bare path is nearly always the member's own folder, as in `-e .`.
  const requiring = all.filter(
    ({ role, repo, ecosystem, passedOver }) =>
      role === 'requires' &&
      passedOver !== 'from a path' &&
      publishers.get(ecosystem)?.some((other) => other.repo !== repo),
  );
  const reposOf = (deps: typeof all): string[] => [...new Set(deps.map(({ repo }) => repo))];
  return { publishing: reposOf(published.filter(({ name }) => name === '')), requiring: reposOf(requiring) };
}

/** Those of the links whose manifest is the nearest above a file. All of them if none is above it, as `requirements/` is not. */
export function nearestTo(
  path: string,
  links: readonly Link[],
  side: 'required' | 'published',
): readonly Link[] {
  const depthOf = (link: Link): number => {
    const folder = posix.dirname(`/${link[side].path}`);
    return `/${path}`.startsWith(posix.join(folder, '/')) ? folder.length : 0;
  };
  const deepest = links.reduce((most, link) => Math.max(most, depthOf(link)), 0);
  return links.filter((link) => depthOf(link) === deepest);
}

/** The members that can be reached from `starts`, and those themselves. */
export function followLinks(
  links: readonly Link[],
  starts: Iterable<string>,
  towards: 'dependants' | 'dependencies',
): Set<string> {
  const [near, far] = towards === 'dependants' ? (['to', 'from'] as const) : (['from', 'to'] as const);
  const byMember = Map.groupBy(links, (link) => link[near]);
  // A set's loop also visits what is added during it.
  const reached = new Set(starts);
  for (const repo of reached) for (const link of byMember.get(repo) ?? []) reached.add(link[far]);
  return reached;
}
