import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

/** A row of `addresses`. history-schema.ts says what each column means. */
export interface Address {
  id: number;
  address: string;
  name: string;
  namedAt: number;
  uses: string;
  joinedBy: string | null;
  commits: number;
  lastAtMs: number;
}

const COLUMNS =
  'id, address, name, named_at AS namedAt, uses, joined_by AS joinedBy, commits, last_at AS lastAtMs';

export function readAddress(
  db: Database,
  repo: string,
  by: 'id' | 'address',
  value: number | string,
): Address | undefined {
  return statement<Address>(db, `SELECT ${COLUMNS} FROM addresses WHERE repo = ? AND ${by} = ?`).get(
    repo,
    value,
  );
}

/** The addresses that this name joins, in order of first use. */
export function readJoined(db: Database, repo: string, name: string | null): Address[] {
  return statement<Address>(
    db,
    `SELECT ${COLUMNS} FROM addresses INDEXED BY addresses_by_name WHERE repo = ? AND joined_by = ? ORDER BY id`,
  ).all(repo, name);
}

export function writeAddress(db: Database, repo: string, address: Address): void {
  statement(
    db,
    'REPLACE INTO addresses VALUES (@repo, @id, @address, @name, @namedAt, @uses, @joinedBy, @commits, @lastAtMs)',
  ).run({ repo, ...address });
}
