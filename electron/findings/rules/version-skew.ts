import type { RowOf } from '../../facts/define-fold.ts';
import type { ManifestDep } from '../../facts/manifest-dep.ts';
import { versionSkew as lens } from '../../lenses/version-skew.ts';
import { type Member, packageOf, termsOf } from '../../lenses/version-skew/judge.ts';
import type { Rule, Spot } from '../rule.ts';
import type { Tree } from '../tree.ts';

const MAX_NAMED = 3;
const MAX_RELATED = 10;

type Row = RowOf<typeof lens.columns>;

/** One for each dependency of a member's rows. Other members move these, so the open ones are read from the lens. */
export function skewSpots(rows: readonly Row[]): Spot[] {
  const byDependency = Map.groupBy(rows, ({ ecosystem, dependency }) => `${ecosystem} ${dependency}`);
  return [...byDependency].map(([key, same]) => {
    const [first, ...others] = same.toSorted((a, b) => Number(b.runtime) - Number(a.runtime)) as [
      Row,
      ...Row[],
    ];
    const { dependency, requirement, conflicts_with: conflicts } = first;
    const more = conflicts.length > MAX_NAMED ? `, and ${conflicts.length - MAX_NAMED} more` : '';
    return {
      key,
      path: first.path,
      line: first.line ?? 1,
      message: `${dependency} is required at ${requirement}, but ${conflicts.slice(0, MAX_NAMED).join(', ')}${more}`,
      related: others.slice(0, MAX_RELATED).map(({ path, line }) => ({ path, line: line ?? 1 })),
      gates: same.some(({ scope }) => scope !== 'dev'),
    };
  });
}

function rowsOf(repo: string, members: readonly Member[]): Row[] {
  const params = { fixturesByMember: members.map((member) => [member.repo, member.fixtures] as const) };
  const earlier = { commits: 0, paths: new Set<string>(), rows: () => [], memory: undefined };
  return [...lens.fold({ repo, members }, params as never, earlier).rows] as Row[];
}

/** Its own requirements that conflict, and its releases that others' requirements exclude. A release does not gate. */
function spotsOf({ terms, tables }: Tree, others: readonly Member[], packages: ReadonlySet<string>): Spot[] {
  const { repo, fixtures } = terms;
  const members = [{ repo, fixtures, manifest_deps: tables.manifest_deps }, ...others].sort((a, b) =>
    a.repo < b.repo ? -1 : 1,
  );
  const releases = tables.manifest_deps
    .filter((dep) => dep.role === 'publishes' && packages.has(packageOf(dep)))
    .flatMap(({ name, requirement, path, line = 1 }): Spot[] => {
      const excludes = (row: Row): boolean =>
        row.dependency === name && row.conflicts_with.some((text) => text.startsWith(`${repo} publishes `));
      const behind = others.flatMap((other) => {
        const row = rowsOf(other.repo, members).find(excludes);
        return row ? `${other.repo} requires ${row.requirement}` : [];
      });
      const message = `${name} is released as ${requirement}, but ${behind.slice(0, MAX_NAMED).join(', ')}`;
      return behind.length === 0
        ? []
        : [{ key: `release ${name}`, path, line, message, related: [], gates: false }];
    });
  return [...skewSpots(rowsOf(repo, members)), ...releases];
}

function statements({ tables }: Tree): Map<string, ManifestDep> {
  return new Map(
    tables.manifest_deps
      .filter(({ role }) => role === 'requires' || role === 'publishes')
      .map((dep) => [[dep.role, dep.path, dep.passedOver, termsOf(dep)].join(), dep]),
  );
}

export const versionSkew: Rule = {
  name: 'version_skew',
  async judge({ before, after, readOthers }) {
    if (before.tree.tables.manifest_deps === after.tree.tables.manifest_deps) return { introduced: [] };
    const [was, is] = [statements(before.tree), statements(after.tree)];
    const packages = new Set(
      [...was, ...is].filter(([key]) => was.has(key) !== is.has(key)).map(([, dep]) => packageOf(dep)),
    );
    // Both sides are held against the same others, so only this member's own doing differs.
    const others = await readOthers(packages);
    if (others.length === 0) return { introduced: [] };
    const [old, now] = [spotsOf(before.tree, others, packages), spotsOf(after.tree, others, packages)];
    const without = (spots: Spot[], those: Spot[]): Spot[] =>
      spots.filter(({ key }) => !those.some((other) => other.key === key));
    return { introduced: without(now, old), fixed: without(old, now) };
  },
};
