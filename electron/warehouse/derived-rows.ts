import type { Row, Value } from '../../shared/contract/lenses.ts';
import { type Columns, type Key, columnsOf } from '../facts/define-fold.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import { type Shape, orderOf, quoted, tableOf } from './derived-tables.ts';

/** What the fold gives of each row: not the columns that are worked out when read, but the hidden ones. */
function foldedColumns({ columns, hidden, whenRead = {} }: Shape): Columns {
  return Object.fromEntries(
    Object.entries({ ...columns, ...hidden }).filter(([name]) => !(name in whenRead)),
  );
}

export function selectList({ columns }: { columns: Columns }): string {
  return quoted(Object.keys(columns));
}

/** Turns the lists and booleans of rows as SQLite gives them back into what the fold gave, in place. */
export function decodeRows(fold: { columns: Columns }, rows: Row[]): Row[] {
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

/** A cell's rows as they are shown. */
export function readDerivedRows(db: Database, fold: Shape, repo: string): Row[] {
  const select = statement<Row>(
    db,
    `SELECT ${selectList(fold)} FROM "${fold.name}" WHERE repo = ? ORDER BY ${orderOf(fold)}`,
  );
  return decodeRows(fold, select.all(repo));
}

export function deleteDerivedRows(db: Database, fold: Shape, repo: string): void {
  statement(db, `DELETE FROM ${tableOf(fold)} WHERE repo = ?`).run(repo);
}

/** Writing this many rows holds the write lock for about a quarter of a second. */
const MAX_ROWS_IN_MEMORY = 20_000;

/**
 * One cell's rows as the fold gave them. Changes wait in memory, and a great many in a temporary table, which takes
 * neither memory nor the write lock.
 */
export interface CellTable {
  /** The names of a row's values, in order. */
  names: string[];
  keys(): Key[];
  read(key: Key): Row[];
  readAll(): Map<Key, Row[]>;
  stage(key: Key, place: number, row: Row): void;
  /** Writes the staged rows, and for each of `lengths` deletes the key's rows past that many. */
  commit(lengths: ReadonlyMap<Key, number>): void;
}

export function openCellTable(db: Database, fold: Shape, repo: string): CellTable {
  const shape = { columns: foldedColumns(fold) };
  const names = Object.keys(shape.columns);
  const [table, spilled, list] = [tableOf(fold), `temp."staged_${fold.name}"`, quoted(names)];
  const [columns, values] = [
    `(repo, _key, _place, ${list})`,
    `VALUES (?, ?, ?${', ?'.repeat(names.length)})`,
  ];
  const readKey = statement<Row>(
    db,
    `SELECT ${list} FROM ${table} WHERE repo = ? AND _key = ? ORDER BY _place`,
  );
  const staged: [Key, number, Row][] = [];
  let hasSpilled = false;

  function writeStaged(into: string): void {
    const write = statement(db, `REPLACE INTO ${into} ${columns} ${values}`);
    for (const [key, place, row] of staged.splice(0))
      write.run(repo, key, place, ...names.map((name) => encode(row[name] ?? null)));
  }

  return {
    names,
    keys: () =>
      statement<Key>(db, `SELECT _key FROM ${table} WHERE repo = ? AND _place = 0`).pluck().all(repo),
    read: (key) => decodeRows(shape, readKey.all(repo, key)),
    readAll() {
      const ordered = `FROM ${table} WHERE repo = ? ORDER BY _key, _place`;
      const keys = statement<Key>(db, `SELECT _key ${ordered}`).pluck().all(repo);
      return Map.groupBy(
        decodeRows(shape, statement<Row>(db, `SELECT ${list} ${ordered}`).all(repo)),
        (_, at) => keys[at] as Key,
      );
    },
    stage(key, place, row) {
      if (staged.push([key, place, row]) < MAX_ROWS_IN_MEMORY) return;
      // A fold that failed may have left its rows there.
      if (!hasSpilled) db.exec(`CREATE TABLE IF NOT EXISTS ${spilled} ${columns}; DELETE FROM ${spilled}`);
      hasSpilled = true;
      writeStaged(spilled);
    },
    commit(lengths) {
      const shorten = statement(db, `DELETE FROM ${table} WHERE repo = ? AND _key = ? AND _place >= ?`);
      for (const [key, length] of lengths) shorten.run(repo, key, length);
      if (hasSpilled)
        db.exec(`REPLACE INTO ${table} ${columns} SELECT * FROM ${spilled}; DELETE FROM ${spilled}`);
      writeStaged(table);
    },
  };
}

function encode(value: Value): string | number | null {
  if (Array.isArray(value)) return JSON.stringify(value);
  return typeof value === 'boolean' ? Number(value) : value;
}
