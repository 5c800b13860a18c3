import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { requireOwnDataFolder } from './folder-access.ts';
import { type Occupant, isLongLived, occupantFile, readOccupant, resolveDataDir } from './occupant.ts';
import { pinFile } from './pin-file.ts';

export {
  type Occupant,
  type Role,
  isLongLived,
  readOccupant,
  resolveDataDir,
  userDataFolder,
} from './occupant.ts';

type Claim = Pick<Occupant, 'role' | 'workspaceFile'>;

export interface DataFolderLock {
  announce(socket: string): void;
  /** Its file was deleted or replaced, so it no longer keeps another engine out. */
  isLost(): boolean;
  release(): void;
}

const RETRY_MS = 100;

export class EngineRunningError extends ConsoleError {
  constructor(dataDir: string, occupant: Occupant) {
    super(
      'refused',
      `${describeOccupant(occupant)} is already running on ${dataDir}. Stop it, or give another --data folder.`,
    );
  }
}

export function describeOccupant({ role, pid, since }: Occupant): string {
  const what = {
    window: 'A window',
    serve: 'nornir-console serve',
    sync: 'A sync',
    verb: 'Another command',
  }[role];
  return `${what} (process ${pid}, since ${since})`;
}

/** For when the file does not give the name that its engine started with. */
export function findDataDirServing(workspaceFile: string): string | undefined {
  const parent = resolveDataDir(undefined, '.');
  return (existsSync(parent) ? readdirSync(parent) : [])
    .map((name) => join(parent, name))
    .find((dataDir) => readOccupant(dataDir)?.workspaceFile === resolve(workspaceFile));
}

export function isLocked(dataDir: string): boolean {
  return tryLock(dataDir)?.close() === undefined;
}

/** Waits for a short-lived host to finish, and is refused by a long-lived one. */
export async function lockDataFolder(
  dataDir: string,
  claim: Claim,
  onWait?: (occupant: Occupant) => void,
): Promise<DataFolderLock> {
  requireOwnDataFolder(dataDir);
  let seen: Occupant | null = null;
  let announcedPid: number | undefined;
  for (;;) {
    const lock = tryLock(dataDir);
    if (lock !== null) return occupy(dataDir, lock, claim);
    // Believed only when seen twice: a new occupant may not yet have replaced the file of a dead one.
    const occupant = readOccupant(dataDir);
    if (occupant !== null && occupant.since === seen?.since) {
      if (isLongLived(occupant.role)) throw new EngineRunningError(dataDir, occupant);
      if (announcedPid !== occupant.pid) onWait?.(occupant);
      announcedPid = occupant.pid;
    }
    seen = occupant;
    await sleep(RETRY_MS);
  }
}

/** SQLite's own file lock: the operating system frees it when the process dies, on every platform. */
function tryLock(dataDir: string): Sqlite.Database | null {
  let db: Sqlite.Database | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    db = new Sqlite(join(dataDir, 'engine.lock'), { timeout: 0 });
    return db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    db?.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw new ConsoleError(
      'usage',
      `Cannot use the data folder ${dataDir}: ${messageOf(error)}. Give another with --data.`,
    );
  }
}

function occupy(dataDir: string, lock: Sqlite.Database, claim: Claim): DataFolderLock {
  const occupant: Occupant = { ...claim, pid: process.pid, since: new Date().toISOString(), socket: null };
  const announce = (socket: string | null): void =>
    writeFileSync(occupantFile(dataDir), JSON.stringify({ ...occupant, socket }));
  const isLost = pinFile(lock.name);
  const release = (): void => {
    if (!isLost()) rmSync(occupantFile(dataDir), { force: true });
    lock.close();
  };
  try {
    announce(null);
  } catch (error) {
    release();
    throw new ConsoleError('failed', `Cannot write in the data folder ${dataDir}: ${messageOf(error)}`);
  }
  return { announce, isLost, release };
}
