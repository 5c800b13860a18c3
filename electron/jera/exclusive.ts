import { once } from 'node:events';
import type { Clock } from '../../shared/clock.ts';
import { describeHold } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import type { Gates } from './gates.ts';
import type { JobRows } from './job-rows.ts';
import type { Work } from './live-job.ts';
import type { Worker } from './worker.ts';

interface Parts<W extends Work> {
  clock: Clock;
  rows: JobRows;
  gates: Gates;
  worker: Worker<W>;
}

interface Holder {
  key: string;
  command: string;
  operator: string;
  /** Aborted when the holder is gone. */
  signal: AbortSignal;
}

/** Closes the gate at once, and resolves to the job's id when the running fold has ended. */
export async function acquireExclusive<W extends Work>(parts: Parts<W>, holder: Holder): Promise<number> {
  const { clock, rows, gates, worker } = parts;
  const { key, command, operator, signal } = holder;
  signal.throwIfAborted();
  if (gates.exclusive !== null) {
    throw new ConsoleError(
      'refused',
      `${describeHold(gates.exclusive, clock.now())}: job #${gates.exclusive.jobId}.`,
    );
  }
  const jobId = rows.begin({ kind: 'exclusive', key, repo: null }, { cause: 'operator', operator });
  gates.setExclusive({ state: 'exclusive', since: toIso(clock.now()), command, by: operator, jobId });
  signal.addEventListener('abort', () => releaseExclusive(parts, jobId, 'Its holder is gone.'), {
    once: true,
  });
  worker.wake();
  while (worker.running !== null) await once(worker, 'changed', { signal });
  return jobId;
}

export function releaseExclusive<W extends Work>(parts: Parts<W>, jobId: number, lostBecause?: string): void {
  if (parts.gates.exclusive?.jobId !== jobId) return;
  parts.rows.end(jobId, lostBecause === undefined ? 'done' : 'stopped', lostBecause);
  parts.gates.setExclusive(null);
  parts.worker.wake();
}
