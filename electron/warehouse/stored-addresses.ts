import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

/** A row of `addresses`. history-schema.ts says what each column means. */
export interface Address {
  id: number;
  address: string;
  name: string;
  namedAt: number;
  uses: string;
  usualName: string | null;
  otherNames: string | null;
  joinedBy: string | null;
  commits: number;
  lastAtMs: number;
}

const SELECT = `SELECT id, address, name, named_at AS namedAt, uses, usual_name AS usualName, other_names AS otherNames,
  joined_by AS joinedBy, commits, last_at AS lastAtMs FROM addresses`;

export function readAddress(
  db: Database,
  repo: string,
  by: 'id' | 'address',
  value: number | string,
): Address | undefined {
  return statement<Address>(db, `${SELECT} WHERE repo = ? AND ${by} = ?`).get(repo, value);
}

/** The addresses that this name joins, in order of first use. */
export function readJoined(db: Database, repo: string, name: string | null): Address[] {
  return statement<Address>(
    db,
    `${SELECT} INDEXED BY addresses_by_person WHERE repo = ? AND joined_by = ? ORDER BY id`,
  ).all(repo, name);
}

/** Up to two of the addresses that have this usual name. */
export function readBearers(db: Database, repo: string, name: string | null): Address[] {
  return statement<Address>(
    db,
    `${SELECT} INDEXED BY addresses_by_name WHERE repo = ? AND usual_name = ? LIMIT 2`,
  ).all(repo, name);
}

/** The addresses that have other names. */
export function readRenamed(db: Database, repo: string): Address[] {
  return statement<Address>(
    db,
    `${SELECT} INDEXED BY addresses_renamed WHERE repo = ? AND other_names IS NOT NULL`,
  ).all(repo);
}

export function writeAddress(db: Database, repo: string, address: Address): void {
  statement(
    db,
    'REPLACE INTO addresses VALUES (@repo, @id, @address, @name, @namedAt, @uses, @usualName, @otherNames, @joinedBy, @commits, @lastAtMs)',
  ).run({ repo, ...address });
}
