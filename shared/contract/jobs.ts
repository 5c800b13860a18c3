import { z } from 'zod';
import { nothing, time } from './define.ts';
import { cellKind, hold, ledger } from './ledger.ts';

export const jobKind = z.enum([
  'lens',
  'feed',
  'workspace_fetch',
  'workspace_republish',
  'repopulate',
  'exclusive',
]);
export type JobKind = z.infer<typeof jobKind>;
export const jobStatus = z.enum(['queued', 'running', 'done', 'skipped', 'failed', 'stopped', 'cancelled']);
export type JobStatus = z.infer<typeof jobStatus>;
/** `feed`: a feed that it reads changed. `config`: the workspace file changed. */
const jobCause = z.enum(['push', 'boot', 're-arm', 'retry', 'operator', 'feed', 'config']);
export type JobCause = z.infer<typeof jobCause>;

const job = z.object({
  id: z.number(),
  kind: jobKind,
  key: z.string(),
  repo: z.string().nullable(),
  status: jobStatus,
  cause: jobCause,
  /** Who pressed. */
  operator: z.string().nullable(),
  queuedAt: time,
  startedAt: time.nullable(),
  endedAt: time.nullable(),
  /** Its error, or why it was skipped, stopped or cancelled. */
  reason: z.string().nullable(),
});
export type Job = z.infer<typeof job>;

const queueEntry = z.object({
  jobId: z.number(),
  key: z.string(),
  kind: cellKind,
  repo: z.string(),
  name: z.string(),
  cause: jobCause,
  queuedAt: time,
  /** Submits that it absorbed. */
  duplicates: z.number(),
  /** Set while it waits after a failure. */
  retryAt: time.nullable(),
});
export type QueueEntry = z.infer<typeof queueEntry>;

const queueView = z.object({
  running: queueEntry.extend({ startedAt: time, rearmed: z.boolean() }).nullable(),
  /** In run order; those that wait for a retry come last. */
  pending: z.array(queueEntry),
  hold: hold.nullable(),
  /** The defer budget: `busySince` is null while the box is quiet. */
  defer: z.object({ maxDeferMs: z.number(), busySince: time.nullable() }),
  /** The work that is left, by each cell's last duration. Null while none of them has one. */
  drainMs: z.number().nullable(),
  /** Since the engine started. */
  totals: z.object({ duplicates: z.number(), rearms: z.number(), deferredMs: z.number() }),
});
export type QueueView = z.infer<typeof queueView>;

const repopulateAnswer = z.discriminatedUnion('accepted', [
  z.object({ accepted: z.literal(true), jobId: z.number(), heldBy: hold.nullable() }),
  z.object({ accepted: z.literal(false), runningJobId: z.number() }),
]);
export type RepopulateAnswer = z.infer<typeof repopulateAnswer>;

export const MAX_JOBS_LISTED = 100_000;

export const jobRequests = {
  /** Newest first; with `status: 'queued'`, in run order. */
  'jobs.list': {
    params: z.object({
      id: z.int().optional(),
      kind: jobKind.optional(),
      status: jobStatus.optional(),
      repo: z.string().optional(),
      key: z.string().optional(),
      beforeId: z.int().optional(),
      limit: z.int().min(1).max(MAX_JOBS_LISTED).default(100),
    }),
    result: z.array(job),
  },
};

export const chainRequests = {
  'jera.queue': { params: nothing, result: queueView },
  'jera.retry': { params: z.object({ key: z.string() }), result: z.object({ jobId: z.number() }) },
  /** A queued or running feed or lens, or a Repopulate. */
  'jera.cancel': { params: z.object({ jobId: z.int() }), result: nothing },
  /** Answers once the running fold has ended. The gate opens on release or when the connection closes. */
  'exclusive.acquire': {
    params: z.object({ command: z.string().max(2000) }),
    result: z.object({ jobId: z.number() }),
  },
  'exclusive.release': { params: z.object({ jobId: z.int() }), result: nothing },
  'repopulate.start': { params: z.object({ repo: z.string().optional() }), result: repopulateAnswer },
  /** Answers when that Repopulate has ended. Refused under a pause or the exclusive gate. */
  'repopulate.wait': { params: z.object({ jobId: z.int() }), result: job },
  /** Fetches, republishes, and answers when each cell has settled. Refused under a pause or the exclusive gate. */
  'chain.sync': { params: nothing, result: ledger },
};

export const jobEvents = {
  /** Job rows were written, or the queue changed. */
  'jobs.changed': nothing,
};
