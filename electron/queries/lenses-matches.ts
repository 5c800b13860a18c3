import { LRUCache } from 'lru-cache';
import { digest } from '../facts/digest.ts';
import type { Database } from '../sqlite/database.ts';
import { type Condition, type SelectedRows, joinConditions, ofMembers } from './lenses-selection.ts';

/** The stored rows that a selection means. It holds within one read transaction. */
export interface Matches extends SelectedRows {
  total: number;
  /** Of all the members' rows, whether they match or not. */
  contentId: string;
  where: Condition;
}

/** Looking a row up by its key costs about as much as scanning this many. */
const SCANS_A_LOOKUP = 3;

/**
 * A filter reads all the text of a lens. The table and its picture ask for the same rows, and again whenever one member
 * is folded, so each member's matches are kept. They are keyed by its rows' content id, and so cannot go stale.
 */
const ordsByMember = new LRUCache<string, number[]>({
  maxSize: 2 ** 21,
  sizeCalculation: (ords, key) => ords.length + key.length,
});

export function findMatches(db: Database, selected: SelectedRows): Matches {
  const { fold, members, conditions } = selected;
  const ofAll = ofMembers('repo', members);
  // Rows and stamp commit together, so the stamps say how many rows these members have, and which, without a scan.
  const stamps = db
    .prepare<unknown[], { repo: string; id: string; rows: number }>(
      `SELECT repo, snapshot_id AS id, row_count AS rows FROM lens_runs WHERE name = ? AND ${ofAll.sql} ORDER BY repo`,
    )
    .all(fold.name, ofAll.params);
  const contentId = digest(JSON.stringify(stamps));
  const stored = stamps.reduce((sum, { rows }) => sum + rows, 0);
  if (conditions.length === 0) return { ...selected, total: stored, contentId, where: ofAll };

  const { sql, params } = joinConditions(conditions, 'AND');
  const select = db
    .prepare<unknown[], number>(`SELECT ord FROM "${fold.name}" WHERE repo = ? AND ${sql}`)
    .pluck();
  const question = digest(JSON.stringify([fold.name, sql, params]));
  const found = stamps.map(({ repo, id }) => {
    const key = `${question} ${repo} ${id}`;
    const ords = ordsByMember.get(key) ?? select.all(repo, ...params);
    ordsByMember.set(key, ords);
    return [repo, ords] as const;
  });
  const total = found.reduce((sum, [, ords]) => sum + ords.length, 0);
  const where =
    total * SCANS_A_LOOKUP < stored
      ? ofKeys(Object.fromEntries(found))
      : joinConditions([ofAll, ...conditions], 'AND');
  return { ...selected, total, contentId, where };
}

/** Without the casts SQLite would not search the primary key by both columns. */
function ofKeys(ordsByRepo: Record<string, number[]>): Condition {
  return {
    sql: `(repo, ord) IN (SELECT CAST(member.key AS TEXT), CAST(place.value AS INTEGER)
      FROM json_each(?) AS member, json_each(member.value) AS place)`,
    params: [JSON.stringify(ordsByRepo)],
  };
}
