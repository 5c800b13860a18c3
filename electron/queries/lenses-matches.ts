import { LRUCache } from 'lru-cache';
import type { Selection } from '../../shared/contract/lenses.ts';
import { ConsoleError } from '../../shared/errors.ts';
import type { Fold } from '../facts/define-fold.ts';
import { digest } from '../facts/digest.ts';
import type { Database } from '../sqlite/database.ts';
import { readFilter } from './lenses-filter.ts';
import { isProblem } from './lenses-problems.ts';
import {
  type Condition,
  isInRange,
  joinConditions,
  namesPath,
  ofMembers,
  requireFold,
} from './lenses-selection.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

interface SelectedRows {
  fold: Fold;
  members: string[];
  /** What a row of those members must meet. */
  conditions: Condition[];
  remark: string | undefined;
}

export function selectRows(selection: Selection, context: QueryContext): SelectedRows {
  const { name, repo, ranges = [], path, filter = '' } = selection;
  const fold = requireFold(name);
  const members = selectMembers(repo, context);
  const conditions = ranges.map((range) => isInRange(fold, range));
  if (path !== undefined) conditions.push(namesPath(fold, path));
  if (selection.problems) {
    if (fold.problem === undefined) throw new ConsoleError('usage', `No row of ${name} counts as a problem.`);
    conditions.push(isProblem(fold.problem));
  }
  const typed = readFilter(context.warehouse, fold, { members, namesMember: repo !== undefined }, filter);
  return { fold, members, conditions: [...conditions, ...typed.conditions], remark: typed.remark };
}

/** The stored rows that a selection means. It holds within one read transaction. */
export interface Matches extends SelectedRows {
  total: number;
  /** Of all the members' rows, whether they match or not. */
  contentId: string;
  /** It changes with `contentId`, and whenever a row gets another `_id`. */
  state: string;
  where: Condition;
}

/** Looking a row up by its key costs about as much as scanning this many. */
const SCANS_A_LOOKUP = 3;

/**
 * A filter reads all the text of a lens. The table and its picture ask for the same rows, and again whenever one member
 * is folded, so each member's matches are kept. They are keyed by the state of its rows, and so cannot go stale.
 */
const idsByMember = new LRUCache<string, number[]>({
  maxSize: 2 ** 21,
  sizeCalculation: (ids, key) => ids.length + key.length,
});

export function findMatches(db: Database, selected: SelectedRows): Matches {
  const { fold, members, conditions } = selected;
  const ofAll = ofMembers('repo', members);
  // Rows and stamp commit together, so the stamps say how many rows these members have, and which, without a scan.
  const stamps = db
    .prepare<unknown[], { repo: string; id: string; rows: number; writes: number }>(
      `SELECT repo, snapshot_id AS id, row_count AS rows, writes FROM lens_runs WHERE name = ? AND ${ofAll.sql} ORDER BY repo`,
    )
    .all(fold.name, ofAll.params);
  const contentId = digest(JSON.stringify(stamps, ['repo', 'id', 'rows']));
  const state = digest(JSON.stringify(stamps));
  const stored = stamps.reduce((sum, { rows }) => sum + rows, 0);
  if (conditions.length === 0) return { ...selected, total: stored, contentId, state, where: ofAll };

  const { sql, params } = joinConditions(conditions, 'AND');
  const select = db
    .prepare<unknown[], number>(`SELECT _id FROM "${fold.name}" WHERE repo = ? AND ${sql}`)
    .pluck();
  const question = digest(JSON.stringify([fold.name, sql, params]));
  const found = stamps.map(({ repo, id, writes }) => {
    const key = `${question} ${repo} ${id} ${writes}`;
    const ids = idsByMember.get(key) ?? select.all(repo, ...params);
    idsByMember.set(key, ids);
    return ids;
  });
  const total = found.reduce((sum, ids) => sum + ids.length, 0);
  const where =
    total * SCANS_A_LOOKUP < stored
      ? joinConditions(
          [{ sql: '_id IN (SELECT value FROM json_each(?))', params: [JSON.stringify(found.flat())] }, ofAll],
          'AND',
        )
      : joinConditions([ofAll, ...conditions], 'AND');
  return { ...selected, total, contentId, state, where };
}
