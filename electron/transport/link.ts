import { once } from 'node:events';
import { type Socket, connect } from 'node:net';
import type { Connection } from '../../shared/contract.ts';
import { wrongOwner } from '../control/claim-control.ts';
import {
  findDataDirServing,
  isLongLived,
  type Role,
  readOccupant,
  resolveDataDir,
} from '../control/data-folder.ts';
import { FOLDS } from '../lenses/folds.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { type Greeted, type Watch, connectOver } from './stream-client.ts';

/** An operator's connection, and what stands behind it. */
export interface Link {
  connection: Connection;
  engine: 'own' | 'attached' | 'remote';
  /** The engine ends when its verb and its clients are done. */
  shortLived?: boolean;
  clockOffsetMs: number;
  /** Set when the engine is of another version. */
  warning: string | null;
  /** Also stops an engine of our own. */
  close(): Promise<void>;
}

export function linkTo(engine: Link['engine'], { connection, clockOffsetMs, warning }: Greeted): Link {
  const close = async (): Promise<void> => {
    connection.close();
    await connection.closed;
  };
  return { connection, engine, clockOffsetMs, warning, close };
}

/** The control socket of the engine on this data folder, if one listens. */
export async function openSocket(dataDir: string): Promise<Socket | null> {
  const path = readOccupant(dataDir)?.socket;
  if (!path) return null;
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  );
}

/** Attaches to the engine on this data folder. With a workspace's name, it must be that one's. */
export async function attachTo(dataDir: string, watch: Watch, workspaceName?: string): Promise<Link | null> {
  const socket = await openSocket(dataDir);
  if (socket === null) return null;
  const greeted = await connectOver(
    { input: socket, output: socket, end: () => Promise.resolve(void socket.destroy()) },
    watch,
  );
  if (workspaceName === undefined || greeted.workspace === workspaceName) return linkTo('attached', greeted);
  greeted.connection.close();
  throw wrongOwner(dataDir, greeted.workspace, workspaceName);
}

/** Where a workspace's engine would be. A running one outlasts an edit of the file that it refuses, and is still found. */
export function locateEngine(
  workspaceFile: string,
  dataDir: string | undefined,
): { dataDir: string; name?: string } {
  try {
    const { name } = readWorkspaceFile(workspaceFile, FOLDS);
    const named = resolveDataDir(dataDir, name);
    // An engine refuses an edit of the workspace's name, and stays in the old name's folder.
    const serving = dataDir === undefined && !readOccupant(named) && findDataDirServing(workspaceFile);
    return serving ? { dataDir: serving } : { dataDir: named, name };
  } catch (error) {
    const serving = dataDir ?? findDataDirServing(workspaceFile);
    if (serving === undefined || !readOccupant(serving)?.socket) throw error;
    return { dataDir: serving };
  }
}

/** Null if no engine listens, or for a long-lived role only a short-lived one. It never takes the data folder. */
export async function attach(options: {
  workspaceFile: string;
  dataDir?: string;
  role: Role;
}): Promise<Link | null> {
  const { dataDir, name } = locateEngine(options.workspaceFile, options.dataDir);
  const watch = options.role === 'window' ? 'window' : 'events';
  if (readOccupant(dataDir)?.role !== 'sync') return attachTo(dataDir, watch, name);
  // It may be ending just now.
  const link = isLongLived(options.role) ? null : await attachTo(dataDir, watch, name).catch(() => null);
  return link && { ...link, shortLived: true };
}
