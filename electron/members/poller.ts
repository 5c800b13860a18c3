import type { Clock } from '../../shared/clock.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { DispatchLoop } from '../dispatch/dispatch-loop.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { MemberKeeper } from './member-keeper.ts';

// Pushes come in bursts, so a member that moved is asked again this soon, and then less and less often.
const AFTER_MOVE_MS = 2 * SECOND_MS;

export interface Poller {
  /** Polls a new or edited member at once, and leaves the others to their rhythm. */
  follow(workspace: Workspace): void;
  stop(): void;
}

/** One loop a member, so that a remote that hangs delays nobody else's poll. */
export function createPoller(clock: Clock, keeper: MemberKeeper, onError: (error: unknown) => void): Poller {
  const loops = new Map<string, DispatchLoop>();

  const follow = ({ members, pollMs }: Pick<Workspace, 'members' | 'pollMs'>): void => {
    const wanted = new Map(members.map((member) => [JSON.stringify([member, pollMs]), member.name]));
    for (const [settings, loop] of loops) {
      if (wanted.has(settings)) continue;
      void loop.stop();
      loops.delete(settings);
    }
    for (const [settings, repo] of wanted) {
      if (loops.has(settings)) continue;
      const loop = new DispatchLoop({
        clock,
        tick: () => keeper.fetch(repo, { cause: 'push' }),
        intervalMs: Math.min(AFTER_MOVE_MS, pollMs),
        maxIdleIntervalMs: pollMs,
        onError,
      });
      loops.set(settings, loop);
      loop.start();
    }
  };
  return { follow, stop: () => follow({ members: [], pollMs: 0 }) };
}
