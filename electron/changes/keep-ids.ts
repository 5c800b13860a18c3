import type { Finding, RuleName } from '../../shared/contract/findings.ts';
import type { Carried } from '../findings/judge.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

// Ids are handed on from the oldest change. Working out again from an older one would so give other ids to the
// findings that moved in between, and their acceptances would be lost.

interface Rename {
  rule: RuleName;
  from: string;
  to: string;
}

/**
 * Takes the findings that were just worked out again for the commit of the stored open ones, and gives them back with
 * the stored ids. Its changes up to `position` get those ids too. Use it within one transaction that writes.
 */
export function keepIds(db: Database, repo: string, position: number, open: Finding[]): Finding[] {
  const renames = listRenames(db, repo, open);
  const ids = new Map(renames.map(({ from, to }) => [from, to]));
  const renamed = open.map((finding) => ({ ...finding, id: ids.get(finding.id) ?? finding.id }));
  // A finding that new thresholds have raised may hold one of those ids, and no two may share one.
  if (ids.size === 0 || new Set(renamed.map(({ id }) => id)).size < open.length) return open;

  const upTo = 'FROM changes WHERE repo = @repo AND withdrawn IS NULL AND position <= @position';
  statement(
    db,
    `UPDATE change_findings SET id = renamed.value, finding = json_set(finding, '$.id', renamed.value)
     FROM json_each(@ids) AS renamed
     WHERE change_findings.id = renamed.key AND repo = @repo AND change IN (SELECT id ${upTo})`,
  ).run({ repo, position, ids: JSON.stringify(Object.fromEntries(ids)) });
  const stored = statement<{ id: string; carried: string }>(
    db,
    `SELECT id, carried ${upTo} AND carried IS NOT NULL`,
  ).all({ repo, position });
  for (const { id, carried } of stored) {
    const json = JSON.stringify(renameIn(JSON.parse(carried) as Carried, renames));
    statement(db, 'UPDATE changes SET carried = ? WHERE repo = ? AND id = ?').run(json, repo, id);
  }
  return renamed;
}

function listRenames(db: Database, repo: string, open: readonly Finding[]): Rename[] {
  const describe = ({ rule, path, line, message }: Finding): string =>
    JSON.stringify([rule, path, line, message]);
  const stored = statement<string>(db, 'SELECT finding FROM open_findings WHERE repo = ?')
    .pluck()
    .all(repo)
    .map((json) => JSON.parse(json) as Finding);
  const had = Map.groupBy(stored, describe);
  return [...Map.groupBy(open, describe)].flatMap(([description, same]) => {
    const others = (these: Finding[], those: Finding[]): Finding[] =>
      these.filter(({ id }) => !those.some((other) => other.id === id));
    const earlier = had.get(description) ?? [];
    const lost = others(earlier, same);
    return others(same, earlier).flatMap(({ rule, id }, at) =>
      lost[at] ? { rule, from: id, to: lost[at].id } : [],
    );
  });
}

function renameIn(carried: Carried, renames: readonly Rename[]): Carried {
  for (const [rule, own] of Map.groupBy(renames, ({ rule }) => rule)) {
    const { ids = {}, events = [] } = carried[rule] ?? {};
    const to = new Map(own.map(({ from, to }) => [from, to]));
    const rename = (id: string): string => to.get(id) ?? id;
    carried[rule] = {
      // A spot that has not moved has no entry yet.
      ids: Object.fromEntries([
        ...to,
        ...Object.entries(ids).map(([first, id]) => [first, rename(id)] as const),
      ]),
      events: events.map((event) => ({ ...event, id: rename(event.id) })),
    };
  }
  return carried;
}
