import type { Statement } from 'better-sqlite3';
import type { Database } from './database.ts';

const prepared = new WeakMap<Database, Map<string, Statement>>();

/**
 * SQLite compiles a statement anew at each run if the value of a bare parameter might give a better plan. With `+?` it
 * does not look, and a look-up takes a fifth of the time.
 */
const COMPARED_PARAMETER = /(?<=[=<>] )\?/g;

/** `db.prepare`, compiled once: for a push, compiling would cost more than running. `pluck` and `raw` stay set. */
export function statement<Result = unknown>(db: Database, sql: string): Statement<unknown[], Result> {
  const known = prepared.get(db) ?? new Map<string, Statement>();
  if (!known.has(sql)) prepared.set(db, known.set(sql, db.prepare(sql.replace(COMPARED_PARAMETER, '+?'))));
  return known.get(sql) as Statement<unknown[], Result>;
}
