import Sqlite from 'better-sqlite3';

export function read<T>(file: string, use: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(file, { readonly: true });
  try {
    return use(db);
  } finally {
    db.close();
  }
}

export function count(file: string, select: string): number {
  return read(file, (db) => db.prepare(select).pluck().get() as number);
}
