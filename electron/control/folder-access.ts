import { accessSync, constants, existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ConsoleError } from '../../shared/errors.ts';

const { R_OK, W_OK, X_OK } = constants;

/** Why this user cannot work in a folder. Git and SQLite only say that they could not open or write something. */
export interface AccessFault {
  cause: string;
  remedy: string;
}

const nameOf = (uid: number): string => (uid === 0 ? 'root' : `user ${uid}`);

function faultOf(path: string, mode: number): AccessFault | null {
  try {
    accessSync(path, mode);
    return null;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EROFS')
      return {
        cause: `${path} is on a read-only disk`,
        remedy: 'Mount it for writing, or give another --data folder.',
      };
    if (code !== 'EACCES' && code !== 'EPERM') return null;
  }
  const [owner, me] = [lstatSync(path, { throwIfNoEntry: false })?.uid, process.getuid?.()];
  if (owner === undefined || me === undefined || owner === me)
    return {
      cause: `${path} is read-only or unreadable`,
      remedy: 'Allow its owner to use it: chmod -R u+rwX on the data folder.',
    };
  return {
    cause: `${path} belongs to ${nameOf(owner)}, and this runs as ${nameOf(me)}`,
    remedy: `Run it as the engine's user. If that is you, and a command of ${nameOf(owner)}'s left the file, take the data folder back with sudo chown -R ${me}.`,
  };
}

function faultInTree(dir: string, depth: number, fileMode: number): AccessFault | null {
  const own = faultOf(dir, R_OK | W_OK | X_OK);
  if (own !== null || depth === 0 || !existsSync(dir)) return own;
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name);
    const fault = entry.isDirectory() ? faultInTree(path, depth - 1, fileMode) : faultOf(path, fileMode);
    if (fault !== null) return fault;
  }
  return null;
}

/** The folder itself or, if it cannot be seen, the nearest above it that can. */
function nearest(dir: string): string {
  return existsSync(dir) || dir === dirname(dir) ? dir : nearest(dirname(dir));
}

/** For a repository, whose files git replaces and never writes to. */
export function findAccessFault(dir: string): AccessFault | null {
  return faultOf(nearest(dirname(dir)), W_OK | X_OK) ?? faultInTree(dir, Infinity, R_OK);
}

/** Before an engine takes the data folder. A mirror that is out of reach is left to be its member's error. */
export function requireOwnDataFolder(dataDir: string): void {
  const folder = nearest(dataDir);
  // The error of making the folder says that a file is in its way.
  if (!statSync(folder).isDirectory()) return;
  const fault = faultOf(folder, R_OK | W_OK | X_OK) ?? faultOfEngineFiles(dataDir) ?? faultOfRoot(dataDir);
  if (fault !== null)
    throw new ConsoleError('usage', `Cannot use the data folder ${dataDir}: ${fault.cause}. ${fault.remedy}`);
}

function faultOfEngineFiles(dataDir: string): AccessFault | null {
  if (!existsSync(dataDir)) return null;
  // By name, since a disk of its own has root's lost+found, and people keep other things there.
  const ours = readdirSync(dataDir).filter((name) => /^engine\.|\.db(-wal|-shm)?$|^(git|logs)$/.test(name));
  const faults = ours.map((name) =>
    name === 'logs'
      ? faultInTree(join(dataDir, name), 1, R_OK | W_OK)
      : faultOf(join(dataDir, name), R_OK | W_OK),
  );
  return faults.find((fault) => fault !== null) ?? null;
}

/** Root may write anywhere, and the engine's own user could then not write to what it leaves. */
function faultOfRoot(dataDir: string): AccessFault | null {
  const lock = join(dataDir, 'engine.lock');
  const owner = process.getuid?.() === 0 && existsSync(lock) ? statSync(lock).uid : 0;
  if (owner === 0) return null;
  return {
    cause: `it is ${nameOf(owner)}'s, who could not use the files that root would leave in it`,
    remedy: `Run this as that user: sudo -u '#${owner}' nornir-console …`,
  };
}
