import { type Copy, type CopiedRun, type Import, MAX_LISTED } from '../../shared/contract/coderoom.ts';
import type { Database } from '../sqlite/database.ts';

// From a file to the other files of what a lens found in it. Call each within one read transaction.

const MAX_COPIES = 50;

/** Each run of the file that stands elsewhere too, in order of line. A group's number is never handed out: a push changes it. */
export function readCopies(db: Database, repo: string, path: string, line: number | undefined): CopiedRun[] {
  const places = db
    .prepare<unknown[], Copy & { group: number; tokens: number }>(
      `WITH places AS MATERIALIZED (SELECT "group", path, line, lines, tokens FROM duplicates WHERE repo = @repo)
       SELECT * FROM places
       WHERE "group" IN (SELECT "group" FROM places WHERE path = @path AND line = coalesce(@line, line))
       ORDER BY path, line`,
    )
    .all({ repo, path, line: line ?? null });
  const groups = Map.groupBy(places, ({ group }) => group);
  return places
    .filter((place) => place.path === path && place.line === (line ?? place.line))
    .sort((a, b) => a.line - b.line || b.tokens - a.tokens)
    .slice(0, MAX_LISTED)
    .map((own) => {
      const others = groups.get(own.group)?.filter((place) => place !== own) ?? [];
      const items = others
        .slice(0, MAX_COPIES)
        .map((other) => ({ path: other.path, line: other.line, lines: other.lines }));
      return {
        line: own.line,
        lines: own.lines,
        tokens: own.tokens,
        others: { total: others.length, items },
      };
    });
}

/** The kinds that import_cycles can count. Each is tried only if those before it close no cycle. */
const KINDS = ['static', 'deferred', 'type'];

function shortestWayBack(imports: readonly Import[], start: string): Import[] | undefined {
  const byPath = Map.groupBy(imports, ({ path }) => path);
  const reachedBy = new Map<string, Import>();
  const queue = [start];
  for (const path of queue) {
    for (const step of byPath.get(path) ?? []) {
      if (reachedBy.has(step.target) || step.target === path) continue;
      reachedBy.set(step.target, step);
      queue.push(step.target);
      if (step.target !== start) continue;
      const steps = [step];
      for (let last = step; last.path !== start;) steps.push((last = reachedBy.get(last.path) as Import));
      return steps.reverse();
    }
  }
  return undefined;
}

/** The imports that lead from the file back to itself: the lens's own cycle if the file is on it, else a shortest. */
export function readCycle(db: Database, repo: string, path: string): Import[] {
  const group = db
    .prepare<[string, string], { paths: string; cycle: string }>(
      'SELECT paths, cycle FROM import_cycles WHERE repo = ? AND ? IN (SELECT value FROM json_each(paths))',
    )
    .get(repo, path);
  if (group === undefined) return [];
  const cycle = JSON.parse(group.cycle) as string[];
  const nextOf = new Map(cycle.map((file, at) => [file, cycle[(at + 1) % cycle.length]]));
  const imports = db
    .prepare<unknown[], Import & { kind: string }>(
      `SELECT path, line, target, kind FROM import_graph
       WHERE repo = @repo AND path IN (SELECT value FROM json_each(@paths)) AND target IN (SELECT value FROM json_each(@paths))
       ORDER BY line, target`,
    )
    .all({ repo, paths: group.paths })
    .filter((step) => !nextOf.has(path) || nextOf.get(step.path) === step.target);
  let counted: Import[] = [];
  for (const kind of KINDS) {
    counted = counted.concat(imports.filter((step) => step.kind === kind));
    const steps = shortestWayBack(counted, path);
    if (steps) return steps.map((step) => ({ path: step.path, line: step.line, target: step.target }));
  }
  return [];
}
