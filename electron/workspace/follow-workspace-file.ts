import { isDeepStrictEqual } from 'node:util';
import { watch } from 'chokidar';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { readWorkspaceFile } from './workspace-file.ts';
import type { Tunable } from './workspace-schema.ts';
import type { Workspace } from './workspace.ts';

// Editors save in several steps, and a file read halfway would look like a workspace with fewer members.
const SETTLE_MS = 150;

interface Options {
  folds: Tunable;
  current(): Workspace;
  /** Throws if a workspace that reads well cannot be used. */
  check(workspace: Workspace): void;
  onEdit(workspace: Workspace): void;
  /** With why the file is broken, or with null once it is not. */
  onProblem(problem: string | null): void;
}

/** Follows the workspace file. A broken edit leaves the last good one in force. */
export function followWorkspaceFile({ folds, current, check, onEdit, onProblem }: Options): {
  reload(): void;
  watch(): () => Promise<void>;
} {
  const read = (): Workspace => {
    const { file, name } = current();
    const workspace = readWorkspaceFile(file, folds);
    if (workspace.name !== name) {
      throw new ConsoleError(
        'usage',
        `${file}: workspace.name cannot change while the engine runs. Change it back to "${name}", or restart.`,
      );
    }
    check(workspace);
    return workspace;
  };
  const reload = (): void => {
    let workspace: Workspace;
    try {
      workspace = read();
    } catch (error) {
      return onProblem(`${messageOf(error)} The last good version of the file stays in force.`);
    }
    onProblem(null);
    if (!isDeepStrictEqual(workspace, current())) onEdit(workspace);
  };
  return {
    reload,
    watch() {
      const watcher = watch(current().file, {
        awaitWriteFinish: { stabilityThreshold: SETTLE_MS, pollInterval: SETTLE_MS / 3 },
      });
      // Its first event, for the file as it is, catches an edit made while the engine started.
      watcher
        .on('all', reload)
        .on('error', (error) => onProblem(`Edits of ${current().file} go unseen: ${messageOf(error)}`));
      return () => watcher.close();
    },
  };
}
