import { plural } from '../../../shared/describe.ts';
import { hasOnlyMovedLines, importGraph } from '../../feeds/import-graph.ts';
import { memoize } from '../../feeds/memoize.ts';
import { FAMILY_OF } from '../../languages/languages.ts';
import { importCycles } from '../../lenses/import-cycles.ts';
import type { Side } from '../difference.ts';
import type { Rule, Spot } from '../rule.ts';
import type { Tree } from '../tree.ts';

const MAX_RELATED = 10;

/** The files that joined a group which was there already. */
type Undo = string[];

/** Files that all reach each other. */
interface Group {
  paths: readonly string[];
  spot: Spot<Undo>;
}

const importsByPath = memoize((tree: Tree) => Map.groupBy(tree.rowsOf(importGraph), ({ path }) => path));

/** At the import by which `path` leads on into its group, with those of the others as related places. */
function spotOf(tree: Tree, paths: readonly string[], path: string, message: string): Spot<Undo> {
  const inGroup = new Set(paths);
  const placeOf = (own: string): { path: string; line: number } => {
    const leading =
      importsByPath(tree)
        .get(own)
        ?.filter(({ target }) => inGroup.has(target)) ?? [];
    return { path: own, line: (leading.find(({ kind }) => kind === 'static') ?? leading[0])?.line ?? 1 };
  };
  const related = paths
    .filter((other) => other !== path)
    .slice(0, MAX_RELATED)
    .map(placeOf);
  return { key: paths.join('\n'), ...placeOf(path), message, related, gates: true };
}

export const cycleGroups = memoize((tree: Tree): Group[] =>
  tree
    .rowsOf(importCycles)
    .filter(({ product }) => product)
    .map(({ paths, cycle, path }) => {
      const chain = [...cycle, path].join(' → ');
      return { paths, spot: spotOf(tree, paths, path, `${paths.length} files import each other: ${chain}`) };
    }),
);

const groupOf = memoize(
  (tree: Tree) =>
    new Map(cycleGroups(tree).flatMap((group) => group.paths.map((path) => [path, group] as const))),
);

/** The groups that this one's files are in on the other side, the largest first. */
function groupsThere(side: Side, other: Side, { paths }: Group): Group[] {
  const groups = paths.flatMap((path) => groupOf(other.tree).get(side.pathThere(path) ?? '') ?? []);
  return [...new Set(groups)].sort((a, b) => b.paths.length - a.paths.length);
}

/** Whether the file imports one of the group that it did not import before. */
function gainedImport(before: Side, after: Side, { paths }: Group, path: string): boolean {
  const targetsOf = (tree: Tree, own = ''): string[] =>
    importsByPath(tree)
      .get(own)
      ?.map(({ target, kind }) => (kind === 'type' ? '' : target)) ?? [];
  const had = new Set(
    targetsOf(before.tree, after.pathThere(path)).map((target) => before.pathThere(target)),
  );
  return targetsOf(after.tree, path).some((target) => paths.includes(target) && !had.has(target));
}

/** Where imports do not load files, as in Rust, a new module among tangled ones uses them and is used by them. */
function isOrdinaryJoin(after: Side, path: string): boolean {
  const language = after.tree.sources.get(path)?.file.language;
  return !!language && FAMILY_OF[language].traits.loading === 'unseen' && after.pathThere(path) === undefined;
}

export const importCycle: Rule<Undo> = {
  name: 'import_cycle',
  isConcerned: ({ before, after }) => !hasOnlyMovedLines(before.tree.tables, after.tree.tables),
  standing: (tree) => cycleGroups(tree).map(({ spot }) => spot),
  judge({ before, after }) {
    const { tree } = after;
    const kept = new Map<string, string>();
    const introduced = cycleGroups(tree).flatMap((group) => {
      const { paths, spot } = group;
      const [earlier] = groupsThere(after, before, group);
      if (earlier && !kept.has(earlier.spot.key)) kept.set(earlier.spot.key, spot.key);
      const joined = paths.filter(
        (path) => !groupOf(before.tree).has(after.pathThere(path) ?? '') && tree.isProduct(path),
      );
      if (joined.length === 0) return [];
      const cause = [...joined, ...paths].find(
        (path) => after.paths.has(path) && gainedImport(before, after, group, path),
      );
      if (!earlier) return spotOf(tree, paths, cause ?? spot.path, spot.message);
      const who = joined.length === 1 ? `${joined[0]} joins` : `${plural(joined.length, 'file')} join`;
      const message = `${who} a cycle of imports, which now has ${paths.length} files`;
      const gates = joined.some((path) => !isOrdinaryJoin(after, path));
      return { ...spotOf(tree, paths, cause ?? (joined[0] as string), message), gates, undo: joined };
    });
    const fixed = cycleGroups(before.tree).filter((group) => groupsThere(before, after, group).length === 0);
    return { introduced, fixed: fixed.map(({ spot }) => spot), kept: [...kept] };
  },
  isUndone: ({ undo }, { before, after }) =>
    undo.some((path) => groupOf(before.tree).has(path)) &&
    !undo.some((path) => groupOf(after.tree).has(before.pathThere(path) ?? '')),
};
