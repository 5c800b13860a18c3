// Where a data folder is, and who has it. Kept apart from the lock, so that a git hook need not load SQLite.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** `window` and `serve` live long. `sync` runs the chain for one verb, and `verb` only records a verb's effect. */
export type Role = 'window' | 'serve' | 'sync' | 'verb';

/** engine.json: who holds the lock. A crash leaves it behind, so it means nothing without the lock. */
export interface Occupant {
  role: Role;
  workspaceFile: string;
  pid: number;
  since: string;
  /** Set once it listens. */
  socket: string | null;
}

export function isLongLived(role: Role): boolean {
  return role === 'window' || role === 'serve';
}

export function userDataFolder(): string {
  return envPaths('nornir-console', { suffix: '' }).data;
}

export function resolveDataDir(dataDir: string | undefined, workspaceName: string): string {
  return resolve(dataDir ?? join(userDataFolder(), 'workspaces', workspaceName));
}

/** Null also while the file is being written; whoever finds the folder locked then looks again. */
export function readOccupant(dataDir: string): Occupant | null {
  try {
    return JSON.parse(readFileSync(occupantFile(dataDir), 'utf8')) as Occupant;
  } catch {
    return null;
  }
}

export function occupantFile(dataDir: string): string {
  return join(dataDir, 'engine.json');
}
