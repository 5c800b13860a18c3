import { memoize } from '../../feeds/memoize.ts';
import { Judge, packageOf } from '../../lenses/version-skew/judge.ts';
import { compareVersions, lowestVersion } from '../../lenses/version-skew/ranges.ts';
import type { Ecosystem } from '../../facts/manifest-dep.ts';
import type { Rule, Spot } from '../rule.ts';
import type { Tree } from '../tree.ts';

const MAX_RELATED = 10;

interface Undo {
  package: string;
  lowest: string;
}

/** A requirement, at the place that holds its version. */
interface Floor extends Undo {
  ecosystem: Ecosystem;
  name: string;
  requirement: string;
  path: string;
  line: number;
  isShipped: boolean;
  /** The manifest that it is of. */
  manifest: string;
}

const floorsOf = memoize(({ terms: { repo, fixtures }, tables: { manifest_deps } }: Tree): Floor[] => {
  const judge = new Judge();
  return manifest_deps.flatMap((dep) => {
    const read = dep.role === 'requires' && judge.read(dep, { repo, fixtures, manifest_deps });
    if (typeof read !== 'object') return [];
    const { ecosystem, name, requirement, range, scope, path: manifest } = read;
    const lowest = lowestVersion(ecosystem, requirement, range);
    if (lowest === undefined) return [];
    const { path, line = 1 } = read.inherited ?? read;
    const isShipped = scope !== 'dev';
    return { package: packageOf(dep), lowest, ecosystem, name, requirement, path, line, isShipped, manifest };
  });
});

function lowestOf(floors: readonly Floor[]): Floor | undefined {
  return floors.toSorted((a, b) => compareVersions(a.ecosystem, a.lowest, b.lowest))[0];
}

/** A requirement that is added beside another, such as one for an older Python, lowers nothing. */
function without(floors: readonly Floor[], others: readonly Floor[]): Floor[] {
  return floors.filter(({ requirement }) => !others.some((other) => other.requirement === requirement));
}

export const dependencyDowngrade: Rule<Undo> = {
  name: 'dependency_downgrade',
  judge({ before, after }) {
    if (before.tree.tables.manifest_deps === after.tree.tables.manifest_deps) return { introduced: [] };
    const earlier = Map.groupBy(
      floorsOf(before.tree),
      (floor) => `${floor.package} ${before.pathThere(floor.manifest)}`,
    );
    const falls = [
      ...Map.groupBy(floorsOf(after.tree), (floor) => `${floor.package} ${floor.manifest}`),
    ].flatMap(([where, own]) => {
      const had = earlier.get(where) ?? [];
      const [was, is] = [lowestOf(without(had, own)), lowestOf(without(own, had))];
      return was && is && compareVersions(is.ecosystem, is.lowest, was.lowest) < 0 ? { was, is } : [];
    });
    const byFall = Map.groupBy(falls, ({ was, is }) => `${is.package} ${was.lowest} ${is.lowest}`);
    const introduced = [...byFall].map(([key, same]): Spot<Undo> => {
      const [{ was, is }, ...others] = [...new Map(same.map((fall) => [fall.is.path, fall])).values()] as [
        (typeof same)[number],
      ];
      return {
        key,
        path: is.path,
        line: is.line,
        message: `${is.name} is now required at ${is.requirement || 'any version'}; it was ${was.requirement}`,
        related: (others as typeof same)
          .slice(0, MAX_RELATED)
          .map(({ is: { path, line } }) => ({ path, line })),
        gates: same.some((fall) => fall.is.isShipped),
        undo: { package: is.package, lowest: was.lowest },
      };
    });
    return { introduced };
  },
  isUndone: ({ path, undo }, { before, after }) =>
    before.tree.tables.manifest_deps !== after.tree.tables.manifest_deps &&
    !floorsOf(after.tree).some(
      (floor) =>
        floor.package === undo.package &&
        floor.path === path &&
        compareVersions(floor.ecosystem, floor.lowest, undo.lowest) < 0,
    ),
};
