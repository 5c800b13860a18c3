import { once } from 'node:events';
import { type Socket, connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../shared/contract.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { wrongOwner } from '../control/claim-control.ts';
import {
  EngineRunningError,
  findDataDirServing,
  isLongLived,
  readHolder,
  resolveDataDir,
} from '../control/data-folder.ts';
import type { EngineOptions } from '../engine/engine.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { type Greeted, type Watch, connectOver, localOperator } from './stream-client.ts';

// An engine that holds the lock and does not listen is starting or stopping.
const PATIENCE_MS = MINUTE_MS;
const RETRY_MS = 100;

/** An operator's connection, and what stands behind it. */
export interface Line {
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

export function lineTo(engine: Line['engine'], { connection, clockOffsetMs, warning }: Greeted): Line {
  const close = async (): Promise<void> => {
    connection.close();
    await connection.closed;
  };
  return { connection, engine, clockOffsetMs, warning, close };
}

/** The control socket of the engine on this data folder, if one listens. */
export async function openSocket(dataDir: string): Promise<Socket | null> {
  const path = readHolder(dataDir)?.socket;
  if (!path) return null;
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  );
}

/** Attaches to the engine on this data folder. With a workspace's name, it must be that one's. */
export async function attachTo(dataDir: string, watch: Watch, workspaceName?: string): Promise<Line | null> {
  const socket = await openSocket(dataDir);
  if (socket === null) return null;
  const greeted = await connectOver(
    { input: socket, output: socket, end: () => Promise.resolve(void socket.destroy()) },
    watch,
  );
  if (workspaceName === undefined || greeted.workspace === workspaceName) return lineTo('attached', greeted);
  greeted.connection.close();
  throw wrongOwner(dataDir, greeted.workspace, workspaceName);
}

/** Where a workspace's engine would be. A running one outlasts a broken edit of the file, and is still found. */
export function locateEngine(
  workspaceFile: string,
  dataDir: string | undefined,
): { dataDir: string; name?: string } {
  try {
    const { name } = readWorkspaceFile(workspaceFile);
    return { dataDir: resolveDataDir(dataDir, name), name };
  } catch (error) {
    const serving = dataDir ?? findDataDirServing(workspaceFile);
    if (serving === undefined || !readHolder(serving)?.socket) throw error;
    return { dataDir: serving };
  }
}

/** Null if no engine listens, or for a long-lived role only a short-lived one. It never takes the data folder. */
export async function attach(
  options: Pick<EngineOptions, 'workspaceFile' | 'dataDir' | 'role'>,
): Promise<Line | null> {
  const { dataDir, name } = locateEngine(options.workspaceFile, options.dataDir);
  const watch = options.role === 'window' ? 'window' : 'events';
  if (readHolder(dataDir)?.role !== 'sync') return attachTo(dataDir, watch, name);
  // It may be ending just now.
  const line = isLongLived(options.role) ? null : await attachTo(dataDir, watch, name).catch(() => null);
  return line && { ...line, shortLived: true };
}

export async function attachOrHost(options: EngineOptions): Promise<Line> {
  for (let waitedMs = 0; ; waitedMs += 2 * RETRY_MS) {
    try {
      return (await attach(options)) ?? (await host(options));
    } catch (error) {
      if (!(error instanceof EngineRunningError) || waitedMs > PATIENCE_MS) throw error;
      await sleep(RETRY_MS);
    }
  }
}

async function host(options: EngineOptions): Promise<Line> {
  // Loaded late, so that a verb which only attaches starts quickly.
  const { startEngine } = await import('../engine/engine.ts');
  const engine = await startEngine(options);
  const connection = engine.connect(localOperator(), { window: options.role === 'window' });
  const shortLived = !isLongLived(options.role);
  return {
    connection,
    engine: 'own',
    shortLived,
    clockOffsetMs: 0,
    warning: null,
    close: () => engine.stop(),
  };
}
