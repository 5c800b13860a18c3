import Sqlite from 'better-sqlite3';
import { ConsoleError } from '../../shared/errors.ts';

export type Database = Sqlite.Database;

// Writers are worker threads that queue for one lock, and a first republish can hold it for a long time.
const BUSY_TIMEOUT_MS = 10 * 60_000;
const WAL_SIZE_LIMIT_BYTES = 32 * 2 ** 20;
// A connection's cache is emptied by each commit of another, so a larger one takes memory and saves little.
const CACHE_KIB = 2048;

/**
 * Opens or creates a database for writing; a serialized one is opened in memory. Migration N is `migrations[N - 1]`,
 * and `user_version` counts them.
 */
export function openDatabase(file: string | Buffer, migrations: readonly string[]): Database {
  return checked(new Sqlite(file, { timeout: BUSY_TIMEOUT_MS }), migrations, (db) => {
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = NORMAL');
    db.pragma(`journal_size_limit = ${WAL_SIZE_LIMIT_BYTES}`);
    for (const schema of ['main', 'temp']) db.pragma(`${schema}.cache_size = -${CACHE_KIB}`);
    if (formatOf(db) === migrations.length) return;
    db.transaction(() => {
      for (const migration of migrations.slice(formatOf(db))) db.exec(migration);
      db.pragma(`user_version = ${migrations.length}`);
    }).immediate();
  });
}

/** Opens a database that an engine has brought to today's format. */
export function openDatabaseForReading(file: string, migrations: readonly string[]): Database {
  return checked(new Sqlite(file, { readonly: true, timeout: BUSY_TIMEOUT_MS }), migrations, () => undefined);
}

export function formatOf(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}

function checked(db: Database, migrations: readonly string[], prepare: (db: Database) => void): Database {
  try {
    if (formatOf(db) > migrations.length) {
      throw new ConsoleError(
        'refused',
        `${db.name} has format ${formatOf(db)}, and this Nornir Console reads up to format ${migrations.length}. ` +
          'Upgrade Nornir Console. The file was not changed.',
      );
    }
    prepare(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function isDatabaseError(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError;
}

export function isDamage(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}
