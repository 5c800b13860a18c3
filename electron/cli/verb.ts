import { constants } from 'node:os';
import type { Command } from 'commander';
import type { Connection } from '../../shared/contract.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { type Occupant, describeOccupant, resolveDataDir } from '../control/data-folder.ts';
import { requireOwnDataFolder } from '../control/folder-access.ts';
import { attachOrHost } from '../engine/attach-or-host.ts';
import { FOLDS } from '../lenses/folds.ts';
import { type Link, attach } from '../transport/link.ts';
import { connectOverSsh } from '../transport/ssh.ts';
import { findWorkspaceFile, readWorkspaceFile } from '../workspace/workspace-file.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type CommonOptions, localVerb } from './local-verb.ts';
import { describeOtherFile } from './other-file.ts';
import { STOP_SIGNALS } from './signals.ts';
import { warn } from './terminal.ts';

export { type CommonOptions, type Verb, localVerb } from './local-verb.ts';

/** A verb that talks to an engine, wherever that runs. */
export function engineVerb(program: Command, name: string, description: string): Command {
  return localVerb(program, name, description).option(
    '--host <host>',
    'reach the engine over ssh; paths are then on that host',
  );
}

export function locateWorkspaceFile({ workspace }: CommonOptions): string {
  const file = workspace ?? findWorkspaceFile(process.cwd());
  if (file) return file;
  throw new ConsoleError(
    'usage',
    `There is no nornir-workspace.toml in ${process.cwd()} or above it. Give one with --workspace, or write one with \`nornir-console init\`.`,
  );
}

export function warnOfWait(occupant: Occupant): void {
  warn(`${describeOccupant(occupant)} has the data folder. Waiting for it to finish.`);
}

/** What a verb does where no engine runs: read the files, host one without or with its chain, or give up. */
export type Fallback = 'read' | 'record' | 'drain' | 'refuse';

/** `onOtherFile` is told, before `use`, if a running engine will answer for another workspace file than was asked. */
export async function withEngine<T>(
  options: CommonOptions,
  fallback: Fallback,
  use: (connection: Connection, link: Pick<Link, 'engine' | 'shortLived' | 'clockOffsetMs'>) => Promise<T>,
  onOtherFile: (problem: string) => void = warn,
): Promise<T> {
  const link = await openLink(options, fallback);
  if (link.warning !== null) warn(link.warning);
  // An engine of our own is stopped properly, so that an interrupted fold does not count as a crash.
  const interrupt = (signal: NodeJS.Signals): void =>
    void link.close().finally(() => process.exit(128 + constants.signals[signal]));
  if (link.engine === 'own') for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    const problem =
      link.engine === 'attached'
        ? await describeOtherFile(link.connection, locateWorkspaceFile(options))
        : null;
    if (problem !== null) onOtherFile(problem);
    return await use(link.connection, link);
  } finally {
    await link.close();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

async function openLink(options: CommonOptions, fallback: Fallback): Promise<Link> {
  const { host, data } = options;
  if (host !== undefined)
    return connectOverSsh({ host, workspaceFile: options.workspace, dataDir: data, window: false });

  const workspaceFile = locateWorkspaceFile(options);
  const attached = await attach({ workspaceFile, dataDir: data, role: 'verb' });
  if (attached !== null) return attached;

  const workspace = readWorkspaceFile(workspaceFile, FOLDS);
  const dataDir = resolveDataDir(data, workspace.name);
  if (fallback === 'refuse') {
    throw new ConsoleError(
      'refused',
      `No engine that this user can reach is running on ${dataDir}. Start one with \`nornir-console serve\`, or run this as the user that runs it.`,
    );
  }
  const connection = fallback === 'read' ? await readFiles(workspace, dataDir) : null;
  if (connection !== null) {
    return {
      connection,
      engine: 'own',
      clockOffsetMs: 0,
      warning: null,
      close: () => Promise.resolve(connection.close()),
    };
  }
  return attachOrHost({
    workspaceFile,
    dataDir,
    role: fallback === 'drain' ? 'sync' : 'verb',
    onWait: warnOfWait,
  });
}

async function readFiles(workspace: Workspace, dataDir: string): Promise<Connection | null> {
  const { openOffline } = await import('../engine/offline.ts');
  try {
    return openOffline(workspace, dataDir);
  } catch (error) {
    // Even to read, SQLite must write beside a database, and it does not say what stopped it.
    requireOwnDataFolder(dataDir);
    throw error;
  }
}
