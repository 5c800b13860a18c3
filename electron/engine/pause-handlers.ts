import type { Clock } from '../../shared/clock.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
import type { pauseRequests } from '../../shared/contract/pause.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import type { ChainParts } from './assemble-chain.ts';

interface Parts extends Pick<ChainParts, 'gates' | 'worker'> {
  clock: Clock;
}

export function pauseHandlers({ clock, gates, worker }: Parts): Handlers<typeof pauseRequests, Caller> {
  return {
    'jera.pause'({ reason, until }, { operator }) {
      if (until !== undefined && Date.parse(until) <= clock.now()) {
        throw new ConsoleError('usage', `The pause would end at ${until}, which has passed.`);
      }
      gates.setPause({
        state: 'paused',
        since: toIso(clock.now()),
        reason,
        by: operator,
        until: until ?? null,
      });
      worker.wake();
      return {};
    },
    'jera.resume'() {
      gates.setPause(null);
      worker.wake();
      return {};
    },
  };
}
