import type { Handlers } from '../../shared/contract/define.ts';
import type { Period, Row, Sort, lensRequests } from '../../shared/contract/lenses.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/time.ts';
import { type Fold, columnsOf } from '../chain/define-fold.ts';
import { FOLDS } from '../chain/folds.ts';
import type { Database } from '../warehouse/database.ts';
import { decodeRows, selectList } from '../warehouse/derived-tables.ts';
import { digest } from '../warehouse/digest.ts';
import { type SelectedRows, ofMembers, requireColumn, selectRows } from './lenses-selection.ts';
import type { QueryContext } from './query-context.ts';

/**
 * What ranks rows of different members against each other. It repeats the fold's own order, as
 * e2e/lenses.spec.ts checks. A lens that is not here shows each member's first row, then each one's second.
 */
const ORDER_ACROSS_MEMBERS: Record<string, string> = {
  git_heat: 'commits_90d DESC, commits_total DESC',
  change_risk: 'recent DESC, score DESC',
  hotspots: 'product DESC, score DESC',
  change_coupling: 'product DESC, degree * shared DESC',
  ownership: 'product DESC, json_array_length(authors) > 1, revisions DESC',
  version_skew: `published IS NULL, scope <> 'runtime', json_array_length(conflicts_with) DESC`,
  code_age: 'product DESC, age_days DESC',
  churn: 'week DESC, commits DESC',
  complexity: 'is_test, ccn DESC',
  duplicates: 'product DESC, tokens * (places - 1) DESC',
  import_cycles: 'files DESC',
  dead_code: 'lines DESC',
  test_gaps: 'score DESC',
  generic_cost: 'is_test, cost DESC',
};

/** Always ends in the primary key, so that pages neither overlap nor leave a row out. */
function orderOf({ fold, members }: SelectedRows, sort: Sort | undefined): string {
  if (sort !== undefined) {
    const { type, sql } = requireColumn(fold, sort.column);
    const key =
      type === 'list' ? `json_array_length(${sql})` : type === 'text' ? `${sql} COLLATE NOCASE` : sql;
    return `${key} ${sort.descending ? 'DESC' : 'ASC'} NULLS LAST, repo, ord`;
  }
  if (members.length === 1) return 'repo, ord';
  const ranking = ORDER_ACROSS_MEMBERS[fold.name];
  if (ranking !== undefined) return `${ranking}, repo, ord`;
  return fold.kind === 'lens' ? 'ord, repo' : 'repo, ord';
}

function measureRows(db: Database, selected: SelectedRows): { total: number; snapshotId: string } {
  const { fold, members, where, narrowed } = selected;
  const stamped = ofMembers('repo', members);
  const stamps = db
    .prepare<unknown[], { id: string; rows: number }>(
      `SELECT snapshot_id AS id, row_count AS rows FROM lens_runs WHERE name = ? AND ${stamped.sql} ORDER BY repo`,
    )
    .all(fold.name, stamped.params);
  // Rows and stamp commit together, so without a filter the stamps give the count and save a scan.
  const total = narrowed
    ? (db
        .prepare(`SELECT count(*) FROM "${fold.name}" WHERE ${where.sql}`)
        .pluck()
        .get(where.params) as number)
    : stamps.reduce((sum, { rows }) => sum + rows, 0);
  return { total, snapshotId: digest(JSON.stringify(stamps)) };
}

const PERIOD_START: Record<Period, (time: string) => string> = {
  week: (time) => `date(${time}, '-6 days', 'weekday 1')`,
  month: (time) => `substr(${time}, 1, 7) || '-01'`,
  year: (time) => `substr(${time}, 1, 4) || '-01-01'`,
};

function choosePeriod(db: Database, { fold, where }: SelectedRows, column: string): Period {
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
    })),

  'lenses.rows': ({ sort, offset, limit, ...selection }, context) => {
    const selected = selectRows(selection, context);
    const { fold, where } = selected;
    const order = orderOf(selected, sort);
    // Only keys go through the sorter: whole rows are read for the page alone.
    const page = context.warehouse.prepare<unknown[], Row>(
      `SELECT repo, ${selectList(fold)}
       FROM (SELECT repo, ord FROM "${fold.name}" WHERE ${where.sql} ORDER BY ${order} LIMIT ? OFFSET ?)
       CROSS JOIN "${fold.name}" USING (repo, ord) ORDER BY ${order}`,
    );
    return context.warehouse.transaction(() => ({
      ...measureRows(context.warehouse, selected),
      rows: decodeRows(fold, page.all(...where.params, limit, offset)),
    }))();
  },

  'lenses.groups': ({ by, measures, limit, ...selection }, context) => {
    const selected = selectRows(selection, context);
    const { fold, where } = selected;
    const timed = by.find(({ bucket }) => bucket === 'period');
    const period = timed === undefined ? null : choosePeriod(context.warehouse, selected, timed.column);
    const keys = by.map(({ column, bucket }) => {
      const { sql } = requireColumn(fold, column);
      if (bucket === 'period' && period !== null) return PERIOD_START[period](sql);
      // Trimming every character but the slash from the end leaves the folder.
      if (bucket === 'folder') return `rtrim(${sql}, replace(${sql}, '/', ''))`;
      return bucket === 'tens' ? `CAST(${sql} / 10 AS INTEGER) * 10` : sql;
    });
    const values = measures.map(({ take, column }) => measureSql(fold, take, column));
    const keyPlaces = keys.map((_, index) => index + 2).join(', ');
    const rows = context.warehouse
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
  },
};
