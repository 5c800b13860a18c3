import type { ReactNode } from 'react';
import { plural } from '../../shared/describe.ts';
import { formatDuration, SECOND_MS } from '../../shared/time.ts';
import { useRequest } from '../store/index.ts';
import { Stat } from '../ui/index.ts';

const AFTER_HOLD = { yielding: 'after the yield', exclusive: 'once the gate opens', paused: 'once resumed' };

/** How long the queue will take, by each cell's own last duration. A hold's length is not guessed at. */
export function DrainStat({ version }: { version: string | null }): ReactNode {
  const { data: queue, error } = useRequest(
    'jera.queue',
    {},
    { reloadOn: ['jobs.changed'], version, gapMs: 1000 },
  );
  const label = 'Queue drains in';
  if (queue === undefined)
    return (
      <Stat label={label} hint={error}>
        –
      </Stat>
    );
  const left = queue.pending.length + Number(queue.running !== null);
  if (left === 0)
    return (
      <Stat label={label} hint="Nothing queued">
        Drained
      </Stat>
    );
  const jobs = plural(left, 'job');
  if (queue.drainMs === null)
    return (
      <Stat label={label} hint={`${jobs}, never run before`}>
        Unknown
      </Stat>
    );
  return (
    <Stat
      label={label}
      hint={queue.hold === null ? `${jobs} left` : `${jobs}, ${AFTER_HOLD[queue.hold.state]}`}
    >
      about {formatDuration(Math.max(SECOND_MS, queue.drainMs))}
    </Stat>
  );
}
