import { type RowOf, defineLens } from '../facts/define-fold.ts';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import { lookUpBy } from '../feeds/calls/lookup.ts';
import { isSidePath, isTestPath } from '../languages/test-path.ts';
import { type Range, overlap, parseRange, publishedVersion, withoutGoMajor } from './version-skew/ranges.ts';

const columns = {
  ecosystem: 'text',
  dependency: 'text',
  requirement: 'text',
  path: 'path',
  conflicts_with: 'list',
  scope: 'text',
  /** How many of the member's manifests have this requirement; `path` is one of them. */
  manifests: 'integer',
  /** The version that another member publishes, if the requirement excludes it. */
  published: 'text?',
} as const;

type Stated = ManifestDep & { repo: string };

function packageOf({ ecosystem, name }: ManifestDep): string {
  return `${ecosystem} ${ecosystem === 'go' ? withoutGoMajor(name) : name}`;
}

/** Each member's manifests are grouped once, however many other members ask. */
const ofPackage = lookUpBy(packageOf);

/** What Go lists as indirect is another module's choice. */
function isRequirement({ role, scope }: ManifestDep): boolean {
  return role === 'requires' && scope !== 'indirect';
}

/** Whatever a benchmark or an example requires, it requires for development. */
function scopeOf({ scope, path }: ManifestDep): ManifestDep['scope'] {
  return isSidePath(path) || isTestPath(path) ? 'dev' : scope;
}

/** A private package below the top is an example or a fixture, whose name may be anybody's. */
function isPublication({ role, scope, path }: ManifestDep): boolean {
  return role === 'publishes' && (scope !== 'private' || !path.includes('/'));
}

/** For each member that publishes the package, and in no version that the range accepts, one such version. */
function excludedVersions(range: Range, stated: readonly Stated[]): { repo: string; version: string }[] {
  const publications = stated.filter(isPublication).flatMap(({ repo, ecosystem, name, requirement }) => {
    const version = publishedVersion(ecosystem, name, requirement);
    return version === undefined ? [] : [{ repo, version }];
  });
  return [...Map.groupBy(publications, ({ repo }) => repo).values()]
    .filter((own) => !own.some(({ version }) => range.accepts(version)))
    .flatMap((own) => own.slice(0, 1));
}

export const versionSkew = defineLens({
  name: 'version_skew',
  version: 2,
  question: 'Where do members disagree?',
  howToRead:
    "No one version satisfies both a row's requirement and those it conflicts with; requirements that exclude what a member publishes come first.",
  inputs: [],
  across: ['manifest_deps'],
  columns,
  order: [`published IS NULL, scope <> 'runtime', json_array_length(conflicts_with) DESC`],
  problem: {
    means: 'runtime dependencies in conflict, once for each member',
    among: `scope = 'runtime'`,
    oneFor: `ecosystem || ' ' || dependency`,
  },
  fold({ repo, members }) {
    const own = members.find((member) => member.repo === repo)?.manifest_deps.filter(isRequirement) ?? [];
    const others = members.filter((member) => member.repo !== repo);
    const statedElsewhere = (name: string): Stated[] =>
      others.flatMap((other) =>
        ofPackage(other.manifest_deps, name).map((dep) => ({ ...dep, repo: other.repo })),
      );

    const ranges = new Map<string, Range | undefined>();
    const keyOf = ({ ecosystem, name, requirement }: ManifestDep): string =>
      `${ecosystem} ${name} ${requirement}`;
    const rangeOf = (dep: ManifestDep): Range | undefined => {
      if (!ranges.has(keyOf(dep)))
        ranges.set(keyOf(dep), parseRange(dep.ecosystem, dep.name, dep.requirement));
      return ranges.get(keyOf(dep));
    };

    const rows: RowOf<typeof columns>[] = [];
    for (const same of Map.groupBy(own, keyOf).values()) {
      const dep = same.find((one) => scopeOf(one) === 'runtime') ?? (same[0] as ManifestDep);
      const stated = statedElsewhere(packageOf(dep));
      const range = stated.length > 0 && rangeOf(dep);
      if (!range) continue;
      const excluded = excludedVersions(range, stated);
      const requirements = stated.filter(isRequirement);
      // Most members write the same few ranges, and comparing two is slow.
      const disjoint = new Set(
        [...new Set(requirements.map(rangeOf))].filter((theirs) => theirs && !overlap(range, theirs)),
      );
      const clashing = requirements.filter((other) => disjoint.has(rangeOf(other)));
      const conflicts = [
        ...excluded.map((other) => `${other.repo} publishes ${other.version}`),
        ...[...Map.groupBy(clashing, (other) => other.repo)].map(
          ([member, theirs]) =>
            `${member} requires ${[...new Set(theirs.map((other) => other.requirement))].join(' and ')}`,
        ),
      ];
      if (conflicts.length === 0) continue;
      rows.push({
        ecosystem: dep.ecosystem,
        dependency: dep.name,
        requirement: dep.requirement,
        path: dep.path,
        conflicts_with: conflicts,
        scope: scopeOf(dep),
        manifests: new Set(same.map(({ path }) => path)).size,
        published: excluded[0]?.version ?? null,
      });
    }

    return {
      rows,
      whyEmpty:
        own.length === 0
          ? 'No Cargo.toml, package.json, pyproject.toml or go.mod of this member requires a version of anything.'
          : "Each of its requirements can be met together with every other member's.",
    };
  },
});
