import type { ColumnType } from '../../shared/contract/lenses.ts';
import { type Fold, columnsOf } from '../facts/define-fold.ts';
import type { Database } from '../sqlite/database.ts';

// Each feed and lens stores its rows in a table, NAME_rows, by `repo`, `_key` and `_place` among the rows of that key.
// They are read through a view, NAME, which adds the columns that are worked out when read, and `_id`, the rowid.

export type Shape = Pick<Fold, 'kind' | 'name' | 'columns' | 'hidden' | 'whenRead' | 'order' | 'key'>;

const SQL_TYPES: Record<ColumnType, string> = {
  text: 'TEXT',
  path: 'TEXT',
  commit: 'TEXT',
  time: 'TEXT',
  list: 'TEXT',
  line: 'INTEGER',
  integer: 'INTEGER',
  boolean: 'INTEGER',
  real: 'REAL',
};

export function tableOf({ name }: Pick<Shape, 'name'>): string {
  return `"${name}_rows"`;
}

export function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(', ');
}

/** The table has the columns of `whenRead` too, but only rows that were carried over from format 1 fill them. */
function definitionsOf(fold: Shape): { table: string; view: string } {
  const { name, whenRead = {} } = fold;
  const columns = columnsOf({ columns: { ...fold.columns, ...fold.hidden } });
  const stored = columns.map((column) => `"${column.name}" ${SQL_TYPES[column.type]}`);
  const shown = columns.map(({ name: column }) =>
    column in whenRead ? `coalesce("${column}", ${whenRead[column]}) AS "${column}"` : `"${column}"`,
  );
  const summary = Object.values(whenRead).some((sql) => sql.includes('summary'))
    ? ` JOIN (SELECT repo, summary FROM lens_runs WHERE name = '${name}') USING (repo)`
    : '';
  return {
    table: `CREATE TABLE ${tableOf(fold)} (_id INTEGER PRIMARY KEY, repo TEXT NOT NULL, _key ANY NOT NULL, _place INTEGER NOT NULL, ${stored.join(', ')}, UNIQUE (repo, _key, _place)) STRICT`,
    view: `CREATE VIEW "${name}" AS SELECT _id, repo, _key, _place, ${shown.join(', ')} FROM ${tableOf(fold)}${summary}`,
  };
}

function definitionOf(db: Database, name: string): string | undefined {
  return db.prepare<[string], string>('SELECT sql FROM sqlite_schema WHERE name = ?').pluck().get(name);
}

export function hasDerivedTables(db: Database, folds: readonly Shape[]): boolean {
  return folds.every((fold) => {
    const { table, view } = definitionsOf(fold);
    return definitionOf(db, fold.name) === view && definitionOf(db, `${fold.name}_rows`) === table;
  });
}

/**
 * Makes each fold's table and view match its columns. Stored rows are carried over with the columns that they have, and
 * are never built on: they stay readable until their cell is folded again.
 */
export function ensureDerivedTables(db: Database, folds: readonly Shape[]): void {
  for (const fold of folds.filter((each) => !hasDerivedTables(db, [each]))) {
    const { table, view } = definitionsOf(fold);
    db.transaction(() => {
      // Format 1 had a table of the view's name.
      const isFormat1 = definitionOf(db, fold.name)?.startsWith('CREATE TABLE') ?? false;
      if (!isFormat1) db.exec(`DROP VIEW IF EXISTS "${fold.name}"`);
      const stored = isFormat1 ? fold.name : `${fold.name}_rows`;
      const before = definitionOf(db, stored);
      if (before === undefined) {
        db.exec(table);
        db.prepare('DELETE FROM lens_runs WHERE name = ?').run(fold.name);
      } else if (before !== table) {
        db.exec(`CREATE TEMP TABLE carried AS SELECT * FROM "${stored}"; DROP TABLE "${stored}"; ${table}`);
        carryOver(db, fold, isFormat1);
      }
      db.exec(view);
    }).immediate();
  }
}

/** Format 1 had each row's rank as `ord`. Its rows all go under one key, in that order. */
function carryOver(db: Database, fold: Shape, isFormat1: boolean): void {
  const had = db.prepare<[], string>("SELECT name FROM pragma_table_info('carried')").pluck().all();
  const names = quoted(Object.keys({ ...fold.columns, ...fold.hidden }).filter((name) => had.includes(name)));
  db.exec(
    `INSERT INTO ${tableOf(fold)} (repo, _key, _place, ${names})
       SELECT repo, ${isFormat1 ? "'', ord" : '_key, _place'}, ${names} FROM carried;
     DROP TABLE carried`,
  );
  const isWhole = Object.keys(fold.columns).every((name) => had.includes(name));
  db.prepare("UPDATE lens_runs SET sequence = NULL, generation = iif(?, generation, '') WHERE name = ?").run(
    Number(isWhole),
    fold.name,
  );
}

/** The fold's own order, for ORDER BY. It leaves no tie, so that pages neither overlap nor miss a row. */
export function orderOf({ kind, key, order }: Shape, first: 'rank' | 'member' = 'rank'): string {
  const [amongMembers, withinMember] = order ?? (kind === 'lens' && !key ? ['_place'] : []);
  const terms = first === 'rank' ? [amongMembers, 'repo'] : ['repo', amongMembers];
  return [...terms, withinMember, '_key', '_place'].filter(Boolean).join(', ');
}
