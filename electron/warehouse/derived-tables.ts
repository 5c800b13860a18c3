import type { ColumnType, Row, Value } from '../../shared/contract/lenses.ts';
import { type Fold, columnsOf } from '../facts/define-fold.ts';
import type { Database } from '../sqlite/database.ts';

// Each feed and lens has a table of its own name: `repo`, `ord` (the row's place in the fold), then its columns.

type Shape = Pick<Fold, 'name' | 'columns'>;
type Stored = string | number | null;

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

function tableSql(fold: Shape): string {
  const columns = columnsOf(fold).map(({ name, type }) => `"${name}" ${SQL_TYPES[type]}`);
  return `CREATE TABLE "${fold.name}" (repo TEXT NOT NULL, ord INTEGER NOT NULL, ${columns.join(', ')}, PRIMARY KEY (repo, ord)) STRICT, WITHOUT ROWID`;
}

export function hasDerivedTables(db: Database, folds: readonly Shape[]): boolean {
  const stored = db.prepare<[string], string>('SELECT sql FROM sqlite_schema WHERE name = ?').pluck();
  return folds.every((fold) => stored.get(fold.name) === tableSql(fold));
}

/** Makes each fold's table match its columns. One that does not is made anew, and its cells are folded again. */
export function ensureDerivedTables(db: Database, folds: readonly Shape[]): void {
  const outdated = folds.filter((fold) => !hasDerivedTables(db, [fold]));
  if (outdated.length === 0) return;
  db.transaction(() => {
    for (const fold of outdated) {
      db.exec(`DROP TABLE IF EXISTS "${fold.name}"; ${tableSql(fold)}`);
      db.prepare('DELETE FROM lens_runs WHERE name = ?').run(fold.name);
    }
  }).immediate();
}

export function selectList(fold: Shape): string {
  return Object.keys(fold.columns)
    .map((name) => `"${name}"`)
    .join(', ');
}

/** Turns the lists and booleans of rows as SQLite gives them back into what the fold gave, in place. */
export function decodeRows(fold: Shape, rows: Row[]): Row[] {
  for (const { name, type } of columnsOf(fold)) {
    if (type !== 'list' && type !== 'boolean') continue;
    for (const row of rows) {
      const stored = row[name];
      if (stored !== null)
        row[name] = type === 'list' ? (JSON.parse(stored as string) as string[]) : stored === 1;
    }
  }
  return rows;
}

export function readDerivedRows(db: Database, fold: Shape, repo: string): Row[] {
  const select = db.prepare<[string], Row>(
    `SELECT ${selectList(fold)} FROM "${fold.name}" WHERE repo = ? ORDER BY ord`,
  );
  return decodeRows(fold, select.all(repo));
}

export function deleteDerivedRows(db: Database, fold: Shape, repo: string): void {
  db.prepare(`DELETE FROM "${fold.name}" WHERE repo = ?`).run(repo);
}

export function replaceDerivedRows(db: Database, fold: Shape, repo: string, rows: readonly Row[]): void {
  const names = Object.keys(fold.columns);
  const insert = db.prepare(`INSERT INTO "${fold.name}" VALUES (?, ?${', ?'.repeat(names.length)})`);
  deleteDerivedRows(db, fold, repo);
  rows.forEach((row, ord) => insert.run(repo, ord, ...names.map((name) => encode(row[name] ?? null))));
}

function encode(value: Value): Stored {
  if (Array.isArray(value)) return JSON.stringify(value);
  return typeof value === 'boolean' ? Number(value) : value;
}
