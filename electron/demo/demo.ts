import { resolve } from 'node:path';
import { type Clock, systemClock } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { STEPS_A_ROUND } from './agent-work.ts';
import { binariesOf, buildHead, recordPastBuilds } from './demo-builds.ts';
import { generateWorkspace } from './generate-workspace.ts';
import { growRepository } from './grow-repository.ts';
import type { Hands } from './invent-history.ts';

export interface Demo {
  workspaceFile: string;
  dataDir: string;
  /** Ends the commits. The repositories stay for the next start. */
  stop(): Promise<void>;
}

const SHAPE = {
  binariesOf,
  name: 'demo',
  members: 5,
  commits: 240,
  files: 20,
  agentCommits: STEPS_A_ROUND,
  poll: '2s',
};
const PEOPLE_EVERY_MS = 15 * SECOND_MS;
// The agents show each kind of mistake within the first minute, and then slow down.
const AGENTS_FIRST_TURNS = 6;
const AGENTS_FIRST_EVERY_MS = 8 * SECOND_MS;
const AGENTS_EVERY_MS = 100 * SECOND_MS;

/** Makes or reuses the demo's repositories in `folder`, and commits to each in turn until stopped. */
export async function startDemo(folder: string, clock: Clock = systemClock): Promise<Demo> {
  const { workspaceFile, members } = await generateWorkspace(resolve(folder), {
    ...SHAPE,
    nowMs: clock.now(),
  });
  const dataDir = resolve(folder, 'data');
  await Promise.all([
    recordPastBuilds(dataDir, members, clock.now()),
    ...members.map((member) => buildHead(folder, member)),
  ]);
  let committing = Promise.resolve();
  const timers = new Map<Hands, () => void>();

  function schedule(by: Hands, commits: number, waitBefore: (turn: number) => number, turn = 0): void {
    const cancel = clock.after(waitBefore(turn), () => {
      schedule(by, commits, waitBefore, turn + 1);
      const { dir, project } = members[turn % members.length] as (typeof members)[number];
      committing = committing
        .then(() => growRepository(dir, project, { by, commits, fromMs: clock.now(), toMs: clock.now() }))
        .then(() => buildHead(folder, { dir, project }))
        .catch((error: unknown) =>
          process.emitWarning(`The demo could not commit to ${dir}: ${messageOf(error)}`),
        );
    });
    timers.set(by, cancel);
  }
  schedule('people', 1, () => PEOPLE_EVERY_MS);
  schedule('agents', 2, (turn) => (turn < AGENTS_FIRST_TURNS ? AGENTS_FIRST_EVERY_MS : AGENTS_EVERY_MS));

  return {
    workspaceFile,
    dataDir,
    stop() {
      for (const cancel of timers.values()) cancel();
      return committing;
    },
  };
}
