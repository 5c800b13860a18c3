import { existsSync, renameSync, rmSync } from 'node:fs';
import type { Database } from '../sqlite/database.ts';
import { pinFile } from './pin-file.ts';

export interface PinnedDatabase {
  /** Its file or its log is no longer the one that the connection has open. */
  isLost(): boolean;
  /** Where `rescue` would leave what it holds: "put back", or "saved as" another file if one has taken its place. */
  describeRescue(): string;
  /** Saves what it holds through the open connection, and ends that by `close`. */
  rescue(close: () => void): void;
}

/** For a database that cannot be rebuilt. */
export function pinDatabase(db: Database): PinnedDatabase {
  const file = db.name;
  const rescued = `${file}.rescued`;
  const [isFileLost, isLogLost] = [pinFile(file), pinFile(`${file}-wal`)];
  return {
    isLost: () => isFileLost() || isLogLost(),
    describeRescue: () => (existsSync(file) ? `saved as ${rescued}` : 'put back'),
    rescue(close) {
      const hasOwnLog = !isLogLost();
      try {
        rmSync(rescued, { force: true });
        db.prepare('VACUUM INTO ?').run(rescued);
      } finally {
        close();
        // SQLite leaves the log of a deleted file, and would replay it into the next file of that name.
        if (hasOwnLog) for (const ending of ['-wal', '-shm']) rmSync(file + ending, { force: true });
      }
      if (!existsSync(file)) renameSync(rescued, file);
    },
  };
}
