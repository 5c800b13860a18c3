import { resolve } from 'node:path';
import { type Clock, systemClock } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { generateWorkspace } from './generate-workspace.ts';
import { growRepository } from './grow-repository.ts';

export interface Demo {
  workspaceFile: string;
  dataDir: string;
  /** Ends the commits. The repositories stay for the next start. */
  stop(): Promise<void>;
}

const SHAPE = { name: 'demo', members: 5, commits: 240, files: 20, poll: '2s' };
const COMMIT_EVERY_MS = 15 * SECOND_MS;

/** Makes or reuses the demo's repositories in `folder`, and commits to each in turn until stopped. */
export async function startDemo(folder: string, clock: Clock = systemClock): Promise<Demo> {
  const { workspaceFile, members } = await generateWorkspace(resolve(folder), {
    ...SHAPE,
    nowMs: clock.now(),
  });
  let committing = Promise.resolve();
  let cancel: () => void;

  function schedule(turn: number): void {
    cancel = clock.after(COMMIT_EVERY_MS, () => {
      schedule(turn + 1);
      const { dir, project } = members[turn % members.length] as (typeof members)[number];
      committing = committing
        .then(() => growRepository(dir, project, { commits: 1, fromMs: clock.now(), toMs: clock.now() }))
        .catch((error: unknown) =>
          process.emitWarning(`The demo could not commit to ${dir}: ${messageOf(error)}`),
        );
    });
  }
  schedule(0);

  return {
    workspaceFile,
    dataDir: resolve(folder, 'data'),
    stop() {
      cancel();
      return committing;
    },
  };
}
