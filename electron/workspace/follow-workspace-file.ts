import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../shared/clock.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { readWorkspaceFile } from './workspace-file.ts';
import type { Tunable } from './workspace-schema.ts';
import type { Workspace } from './workspace.ts';

// Editors save in several steps, and a file read halfway would look like a workspace with fewer members.
const SETTLE_MS = 150;
const MOST_SETTLES = 20;
/** The coarsest file times. A file this new can change again and keep its signature. */
const TIME_GRAIN_MS = 2 * SECOND_MS;

interface Options {
  clock: Clock;
  folds: Tunable;
  current(): Workspace;
  /** Throws if a workspace that reads well cannot be used. */
  check(workspace: Workspace): void;
  onEdit(workspace: Workspace): void;
  /** With why the file is broken, or with null once it is not. */
  onProblem(problem: string | null): void;
}

export interface WorkspaceSource {
  /** Acts on the file at once, for whoever has just written it. */
  reload(): void;
  /** Resolves once what the file holds now is in force. It costs one `stat` if nothing changed. */
  refresh(): Promise<void>;
}

/** Of the file that the path leads to now. A watch would stay on the old one when a link on the way is turned. */
function signatureOf(file: string): { text: string; isFinal: boolean } {
  try {
    const { dev, ino, size, mtimeNs, ctimeNs, ctimeMs } = statSync(file, { bigint: true });
    const isFinal = Math.abs(Date.now() - Number(ctimeMs)) > TIME_GRAIN_MS;
    return { text: [dev, ino, size, mtimeNs, ctimeNs].join(), isFinal };
  } catch (error) {
    return { text: messageOf(error), isFinal: true };
  }
}

/** Follows the workspace file. A broken edit leaves the last good one in force. */
export function followWorkspaceFile({
  clock,
  folds,
  current,
  check,
  onEdit,
  onProblem,
}: Options): WorkspaceSource {
  const { file, name } = current();
  let problem: string | null = null;
  let signatureInForce: string | null = null;
  let refreshing: Promise<void> | null = null;

  /** The workspace, or why it cannot be used. */
  const read = (): Workspace | string => {
    try {
      const workspace = readWorkspaceFile(file, folds);
      if (workspace.name !== name) {
        throw new ConsoleError(
          'usage',
          `${file}: workspace.name cannot change while the engine runs. Change it back to "${name}", or restart.`,
        );
      }
      check(workspace);
      return workspace;
    } catch (error) {
      return `${messageOf(error).replace(/(?<![.!?])$/, '.')} The last good version of the file stays in force.`;
    }
  };
  const apply = (found: Workspace | string): void => {
    onProblem((problem = typeof found === 'string' ? found : null));
    if (typeof found !== 'string' && !isDeepStrictEqual(found, current())) onEdit(found);
  };
  const catchUp = async (): Promise<void> => {
    for (let settles = 1; ; settles++) {
      const signature = signatureOf(file);
      const found = read();
      if (!isDeepStrictEqual(found, problem ?? current())) {
        await new Promise<void>((resolve) => clock.after(SETTLE_MS, resolve));
        if (signatureOf(file).text !== signature.text && settles < MOST_SETTLES) continue;
        apply(read());
      }
      signatureInForce = signature.isFinal ? signature.text : null;
      return;
    }
  };
  return {
    reload: () => apply(read()),
    async refresh() {
      if (refreshing === null && signatureOf(file).text === signatureInForce) return;
      await (refreshing ??= catchUp().finally(() => (refreshing = null)));
    },
  };
}
