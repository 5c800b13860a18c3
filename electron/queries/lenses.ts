import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import type { Result } from '../../shared/contract.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import type { Period, Row, Sort, lensRequests } from '../../shared/contract/lenses.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/time.ts';
import { type Fold, columnsOf, memberColumnsOf } from '../facts/define-fold.ts';
import { FOLDS } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { decodeRows, selectList } from '../warehouse/derived-rows.ts';
import { orderOf, tableOf } from '../warehouse/derived-tables.ts';
import { readAndKeepRest, takePage } from './kept-pages.ts';
import { type Matches, findMatches, selectRows } from './lenses-matches.ts';
import { countProblems } from './lenses-problems.ts';
import { folderOf, requireColumn } from './lenses-selection.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

type Asked<M extends keyof typeof lensRequests> = z.output<(typeof lensRequests)[M]['params']>;

function sortOrder({ fold, members }: Matches, sort: Sort | undefined): string {
  if (sort === undefined) return orderOf(fold, members.length === 1 ? 'member' : 'rank');
  const { type, sql } = requireColumn(fold, sort.column);
  const value = type === 'list' ? `(SELECT group_concat(value, char(1)) FROM json_each(${sql}))` : sql;
  const key = type === 'list' || type === 'text' ? `${value} COLLATE NOCASE` : value;
  return `${key} ${sort.descending ? 'DESC' : 'ASC'} NULLS LAST, ${orderOf(fold, 'member')}`;
}

function readIds(db: Database, { fold, where }: Matches, order: string, limit = -1): Float64Array {
  const select = db.prepare<unknown[], number>(
    `SELECT _id FROM "${fold.name}" WHERE ${where.sql} ORDER BY ${order} LIMIT ?`,
  );
  return Float64Array.from(select.pluck().all(...where.params, limit));
}

/** A member at a time, since a column that is worked out when read may need all the rows of one. */
function readById(db: Database, fold: Fold, ids: Float64Array): Row[] {
  const amongIds = '_id IN (SELECT value FROM json_each(?))';
  const owners = db.prepare<[string], { repo: string; ids: string }>(
    `SELECT repo, json_group_array(_id) AS ids FROM ${tableOf(fold)} WHERE ${amongIds} GROUP BY repo`,
  );
  const select = db.prepare<[string, string], Row>(
    `SELECT _id, repo, ${selectList(fold)} FROM "${fold.name}" WHERE repo = ? AND ${amongIds}`,
  );
  const rows = owners.all(`[${ids.join()}]`).flatMap((owner) => select.all(owner.repo, owner.ids));
  const byId = new Map(rows.map(({ _id, ...row }) => [_id, row]));
  return decodeRows(
    fold,
    Array.from(ids, (id) => byId.get(id) as Row),
  );
}

// Both are keyed by the rows' `state`, so neither can go stale.
const orderings = new LRUCache<string, Float64Array>({
  max: 32,
  maxSize: 32 * 2 ** 20,
  sizeCalculation: (ids) => ids.byteLength + 1,
});
const groupings = new LRUCache<string, Result<'lenses.groups'>>({ max: 32 });

function remembered<T extends object>(cache: LRUCache<string, T>, question: unknown[], answer: () => T): T {
  const key = JSON.stringify(question);
  const value = cache.get(key) ?? answer();
  cache.set(key, value);
  return value;
}

function readRows(
  { sort, offset, limit, ...selection }: Asked<'lenses.rows'>,
  context: QueryContext,
): Result<'lenses.rows'> {
  const db = context.warehouse;
  const matches = findMatches(db, selectRows(selection, context));
  const { fold, members, conditions, total, contentId, state } = matches;
  const order = sortOrder(matches, sort);
  // A first page needs no full sort. For any other, all rows are put in order once, and scrolling then costs nothing.
  const ids =
    offset === 0
      ? readIds(db, matches, order, limit)
      : remembered(orderings, [fold.name, state, members, conditions, order], () =>
          readIds(db, matches, order),
        );
  return {
    total,
    snapshotId: contentId,
    rows: readById(db, fold, ids.subarray(offset, offset + limit)),
    path: selection.path,
    remark: total === 0 ? matches.remark : undefined,
  };
}

const PERIOD_START: Record<Period, (time: string) => string> = {
  week: (time) => `date(${time}, '-6 days', 'weekday 1')`,
  month: (time) => `substr(${time}, 1, 7) || '-01'`,
  year: (time) => `substr(${time}, 1, 4) || '-01-01'`,
};

function choosePeriod(db: Database, { fold, where }: Matches, column: string): Period {
  const { sql } = requireColumn(fold, column);
  const span = `SELECT unixepoch(max(${sql})) - unixepoch(min(${sql})) FROM "${fold.name}" WHERE ${where.sql}`;
  const years = (Number(db.prepare(span).pluck().get(where.params)) * 1000) / (365 * DAY_MS);
  return years <= 3 ? 'week' : years <= 25 ? 'month' : 'year';
}

function measureSql(fold: Fold, take: string, column: string): string {
  const { type, sql } = requireColumn(fold, column);
  if (take !== 'count' && type !== 'integer' && type !== 'real') {
    throw new ConsoleError('usage', `${column} of ${fold.name} is not a number, so it has no ${take}.`);
  }
  return `coalesce(${take}(${sql}), 0)`;
}

function readGroups(
  db: Database,
  matches: Matches,
  { by, measures, limit }: Asked<'lenses.groups'>,
): Result<'lenses.groups'> {
  const { fold, where } = matches;
  const timed = by.find(({ bucket }) => bucket === 'period');
  const period = timed === undefined ? null : choosePeriod(db, matches, timed.column);
  const keys = by.map(({ column, bucket }) => {
    const { sql } = requireColumn(fold, column);
    if (bucket === 'period' && period !== null) return PERIOD_START[period](sql);
    if (bucket === 'folder') return folderOf(sql);
    return bucket === 'tens' ? `CAST(${sql} / 10 AS INTEGER) * 10` : sql;
  });
  const values = measures.map(({ take, column }) => measureSql(fold, take, column));
  const keyPlaces = keys.map((_, index) => index + 2).join(', ');
  const rows = db
    .prepare<unknown[], [number, ...(string | number | null)[]]>(
      `SELECT count(*) OVER (), ${[...keys, ...values].join(', ')} FROM "${fold.name}" WHERE ${where.sql}
         GROUP BY ${keyPlaces} ORDER BY ${keys.length + 2} DESC, ${keyPlaces} LIMIT ?`,
    )
    .raw()
    .all(...where.params, limit);
  return {
    total: rows[0]?.[0] ?? 0,
    period,
    groups: rows.map(([, ...cells]) => ({
      keys: cells.slice(0, keys.length),
      values: cells.slice(keys.length) as number[],
    })),
  };
}

export const lensQueries: Handlers<typeof lensRequests, QueryContext> = {
  'lenses.list': () =>
    FOLDS.map((fold) => ({
      kind: fold.kind,
      name: fold.name,
      question: fold.question,
      howToRead: fold.howToRead,
      estimate: fold.estimate ?? false,
      inputs: [...fold.inputs, ...fold.feeds.map(({ name }) => name), ...fold.across],
      columns: columnsOf(fold),
      memberColumns: memberColumnsOf(fold),
      problem: fold.problem && { means: fold.problem.means, threshold: fold.problem.threshold },
    })),

  'lenses.problems': ({ repo }, context) =>
    context.warehouse.transaction(countProblems)(context.warehouse, selectMembers(repo, context)),

  'lenses.rows'(params, context) {
    const { offset, limit, keepRest, cursor } = params;
    if (cursor !== undefined) return takePage(cursor, offset);
    const readPage = (at: number): Result<'lenses.rows'> => readRows({ ...params, offset: at }, context);
    return context.warehouse.transaction(() =>
      keepRest ? readAndKeepRest(offset, limit, readPage) : readPage(offset),
    )();
  },

  'lenses.groups'(params, context) {
    const db = context.warehouse;
    return db.transaction(() => {
      const matches = findMatches(db, selectRows(params, context));
      return remembered(groupings, [params, matches.state], () => readGroups(db, matches, params));
    })();
  },
};
