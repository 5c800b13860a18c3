import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { type Database, isDamage } from '../sqlite/database.ts';
import { controlFile, openControl } from './control.ts';

/** Opens control.db for an engine of this workspace. A file that is damaged, or another's, is left as it is. */
export function claimControl(dataDir: string, workspaceName: string): Database {
  let db: Database | undefined;
  try {
    db = openControl(dataDir);
    if (requireOwner(db, dataDir, workspaceName) === undefined)
      db.prepare('INSERT INTO owner VALUES (?)').run(workspaceName);
    return db;
  } catch (error) {
    db?.close();
    throw explainControlError(error, dataDir);
  }
}

export function requireOwner(db: Database, dataDir: string, workspaceName: string): string | undefined {
  const owner = db.prepare<[], string>('SELECT workspace FROM owner').pluck().get();
  if (owner !== undefined && owner !== workspaceName) throw wrongOwner(dataDir, owner, workspaceName);
  return owner;
}

export function wrongOwner(dataDir: string, owner: string, workspaceName: string): ConsoleError {
  return new ConsoleError(
    'usage',
    `The data folder ${dataDir} serves the workspace "${owner}", not "${workspaceName}". ` +
      'Give another --data folder, or change workspace.name back.',
  );
}

export function explainControlError(error: unknown, dataDir: string): unknown {
  if (!isDamage(error)) return error;
  return new ConsoleError(
    'failed',
    `${controlFile(dataDir)} is damaged (${messageOf(error)}). It cannot be rebuilt, so it was left as it is. ` +
      "Restore it from a backup, or salvage it with sqlite3's .recover, or move it away together with its -wal and " +
      '-shm files to start without job history, snapshots and alerts.',
  );
}
