import type { Clock } from '../../shared/clock.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
import type { Pause, pauseRequests } from '../../shared/contract/pause.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { holdOfPauses, isSamePause, pausesOf } from '../../shared/pauses.ts';
import { toIso } from '../../shared/time.ts';
import type { Resumed } from '../jera/gates.ts';
import type { ChainParts } from './assemble-chain.ts';

/** Every ledger carries them all. */
const MAX_PAUSES = 100;

interface Parts extends Pick<ChainParts, 'gates' | 'worker'> {
  clock: Clock;
}

export function pauseHandlers({ clock, gates, worker }: Parts): Handlers<typeof pauseRequests, Caller> {
  const inForce = (): Pause[] => pausesOf(gates.firmHold);
  function keep(pauses: Pause[], resumed?: Resumed): void {
    gates.setPause(holdOfPauses(pauses), resumed);
    worker.wake();
  }

  return {
    'jera.pause'({ reason, until = null }, { operator }) {
      if (until !== null && Date.parse(until) <= clock.now()) {
        throw new ConsoleError('usage', `The pause would end at ${until}, which has passed.`);
      }
      // The reason counts too, since colleagues and their scripts may share one account.
      const replaced = inForce().find((pause) => pause.by === operator && pause.reason === reason) ?? null;
      const others = inForce().filter((pause) => pause.by !== operator || pause.reason !== reason);
      if (others.length >= MAX_PAUSES)
        throw new ConsoleError(
          'refused',
          `${MAX_PAUSES} pauses are in force already. End yours with resume.`,
        );
      keep([...others, { since: toIso(clock.now()), reason, by: operator, until }]);
      return { replaced, others };
    },
    'jera.resume'({ only }, { operator }) {
      const pauses = inForce();
      const meant = pauses.filter((pause) => (only ? isSamePause(pause, only) : pause.by === operator));
      const ended = only || meant.length > 0 ? meant : pauses;
      const left = pauses.filter((pause) => !ended.includes(pause));
      if (ended.length > 0) keep(left, { by: operator, pauses: ended });
      return { ended };
    },
    'jera.stayPaused'(id, { operator }) {
      if (!inForce().some((pause) => isSamePause(pause, id)))
        throw new ConsoleError('refused', 'That pause has ended or changed.');
      const kept = { by: operator, at: toIso(clock.now()) };
      keep(inForce().map((pause) => (isSamePause(pause, id) ? { ...pause, until: null, kept } : pause)));
      return {};
    },
  };
}
