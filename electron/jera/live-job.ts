import type { Keyed } from './chain-queue.ts';
import type { EndStatus, Origin } from './job-rows.ts';

/** What a job is for. Jera reads only these fields, and hands the rest back to whoever runs it. */
export interface Work extends Keyed {
  repo: string;
}

/** A job that has not ended. */
export interface LiveJob<W extends Work> extends Keyed {
  id: number;
  work: W;
  origin: Origin;
  queuedAtMs: number;
  /** When it joined the queue: later than `queuedAtMs` if it waited for a retry. */
  pendingSinceMs: number;
  startedAtMs: number | null;
  duplicates: number;
  /** Set while it waits outside the queue, after a failure. */
  retry: { atMs: number; cancel(): void } | null;
}

export interface Ending {
  status: EndStatus;
  reason: string | null;
  timedOut?: boolean;
}
