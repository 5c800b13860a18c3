import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import {
  type Database,
  formatOf,
  isDamage,
  openDatabase,
  openDatabaseForReading,
} from '../sqlite/database.ts';

const schema = `
-- The facts of a build are the layers of its stack, from 0 up to its level: see layers.ts.
CREATE TABLE layers (
  stack INTEGER NOT NULL,
  level INTEGER NOT NULL,
  packed BLOB NOT NULL,
  PRIMARY KEY (stack, level)
) STRICT;

CREATE TABLE builds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo TEXT NOT NULL,
  name TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  ancestors INTEGER NOT NULL, -- how many the commit has: unlike its date, this orders a branch
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  recorded_at INTEGER NOT NULL,
  recorded_by TEXT,
  format TEXT NOT NULL,
  file_bytes INTEGER NOT NULL,
  digest TEXT NOT NULL,       -- of its facts
  stack INTEGER NOT NULL,
  level INTEGER NOT NULL,
  on_branch INTEGER NOT NULL CHECK (on_branch IN (0, 1)) -- when the member's last build was recorded
) STRICT;
CREATE INDEX builds_in_order ON builds (repo, name, on_branch, ancestors);

-- Each file of a member's "binaries" as it was when last recorded, so that it is not taken for a later commit's.
CREATE TABLE seen_files (
  repo TEXT NOT NULL,
  path TEXT NOT NULL,
  stamp TEXT NOT NULL,
  PRIMARY KEY (repo, path)
) STRICT, WITHOUT ROWID;
`;

/** Append only: a released migration never changes. */
export const BINARIES_MIGRATIONS: readonly string[] = [schema];

export function binariesFile(dataDir: string): string {
  return join(dataDir, 'binaries.db');
}

export function openBinaries(file: string): Database {
  return openDatabase(file, BINARIES_MIGRATIONS);
}

/** Reads in one transaction. There is no file until a build is recorded, and an empty database then stands in. */
export function readBinaries<T>(dataDir: string, read: (db: Database) => T): T {
  const file = binariesFile(dataDir);
  using opened = new DisposableStack();
  const keep = (db: Database): Database => opened.adopt(db, () => db.close());
  try {
    const stored = existsSync(file) ? keep(openDatabaseForReading(file, BINARIES_MIGRATIONS)) : null;
    const db = stored !== null && formatOf(stored) > 0 ? stored : keep(openBinaries(':memory:'));
    return db.transaction(read)(db);
  } catch (error) {
    throw explainBinariesError(error, file);
  }
}

export function explainBinariesError(error: unknown, file: string): unknown {
  if (!isDamage(error)) return error;
  return new ConsoleError(
    'failed',
    `${file} is damaged (${messageOf(error)}). It cannot be rebuilt, so it was left as it is. Restore it from a ` +
      "backup, or salvage it with sqlite3's .recover, or move it away together with its -wal and -shm files to start " +
      'without the recorded builds.',
  );
}
