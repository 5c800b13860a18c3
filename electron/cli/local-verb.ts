// Kept apart from verb.ts, so that `check` need not load the ways to an engine.
import type { Command } from 'commander';
import { ConsoleError } from '../../shared/errors.ts';

/** Adds one verb to the program. */
export type Verb = (program: Command) => void;

export interface CommonOptions {
  workspace?: string;
  data?: string;
  host?: string;
  json?: boolean;
}

/** A verb that acts on this machine. */
export function localVerb(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--workspace <file>', 'the workspace file (default: nornir-workspace.toml, here or above)')
    .option('--data <dir>', "the data folder (default: the user's, by workspace name)")
    .option('--json', 'print one JSON value')
    .hook('preAction', (command) => refuseEmptyPaths(command.opts()));
}

/** As an unset variable leaves them. An empty --data would put the databases in the current folder. */
function refuseEmptyPaths({ host, workspace, data }: CommonOptions): void {
  if (host !== undefined) return;
  if (workspace === '')
    throw new ConsoleError('usage', '--workspace is empty. Name a file, or leave it out.');
  if (data === '') throw new ConsoleError('usage', '--data is empty. Name a folder, or leave it out.');
}
