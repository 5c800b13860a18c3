import { z } from 'zod';
import { DAY_MS, HOUR_MS } from '../time.ts';
import { time } from './define.ts';
import { jobStatus } from './jobs.ts';
import { ledger } from './ledger.ts';
import { snapshot, snapshotInfo } from './snapshots.ts';

/** A kind of job, or a state of hold. */
export const lane = z.enum([
  'workspace_fetch',
  'workspace_republish',
  'feed',
  'lens',
  'repopulate',
  'yielding',
  'exclusive',
  'paused',
]);
export type Lane = z.infer<typeof lane>;
export const HOLD_LANES: readonly Lane[] = ['yielding', 'exclusive', 'paused'];

const span = z.object({
  /** The job itself, or the one that caused a hold. */
  jobId: z.number().nullable(),
  label: z.string(),
  status: jobStatus,
  startedAt: time,
  endedAt: time.nullable(),
  reason: z.string().nullable(),
});
export type Span = z.infer<typeof span>;

/** What ended in one stretch of `bucketMs`. */
const bucket = z.object({ at: time, count: z.number(), failed: z.number(), busyMs: z.number() });
export type Bucket = z.infer<typeof bucket>;

export const timeline = z.object({
  bucketMs: z.number(),
  /** A lane too crowded to draw one by one has `buckets`, and only its long and running `spans`. */
  lanes: z.array(z.object({ lane, spans: z.array(span), buckets: z.array(bucket) })),
});
export type Timeline = z.infer<typeof timeline>;

export const lagPeriod = z.enum(['hour', 'day', 'week']);
export type LagPeriod = z.infer<typeof lagPeriod>;
export const LAG_PERIOD_MS: Record<LagPeriod, number> = { hour: HOUR_MS, day: DAY_MS, week: 7 * DAY_MS };

const lagFigures = z.object({
  episodes: z.number(),
  overTarget: z.number(),
  p50Ms: z.number(),
  p95Ms: z.number(),
  worstMs: z.number(),
});
export type LagFigures = z.infer<typeof lagFigures>;

/** A push that every cell of its member has folded, and where the time went. */
const foldedPush = z.object({
  repo: z.string(),
  head: z.string().nullable(),
  seenAt: time,
  fetchMs: z.number(),
  republishMs: z.number(),
  /** Behind other members' jobs, a hold or a back-off. */
  queueMs: z.number(),
  foldMs: z.number(),
});
export type FoldedPush = z.infer<typeof foldedPush>;

/** An episode counts where it ended; one that is still open counts now, at its length so far. */
const lag = z.object({
  from: time,
  to: time,
  targetMs: z.number(),
  bucketMs: z.number(),
  /** Null when no push was seen. */
  overall: lagFigures.nullable(),
  /** `worstAt` is the last instant of the longest episode. */
  buckets: z.array(lagFigures.extend({ at: time, worstAt: time })),
  /** Worst first. */
  members: z.array(lagFigures.extend({ repo: z.string(), openSince: time.nullable() })),
  /** Of each member that has had one, also before the period. Release 0.2 does not say. */
  lastPushes: z.array(foldedPush).optional(),
});
export type Lag = z.infer<typeof lag>;

export const MAX_SNAPSHOTS_LISTED = 100_000;

export const pastRequests = {
  /** The ledger as it stood. Outside the history that is kept, a usage error names the range. */
  'history.ledger': { params: z.object({ at: time }), result: ledger },
  'history.timeline': {
    params: z
      .object({ from: time, to: time })
      .refine(({ from, to }) => Date.parse(from) < Date.parse(to), '`from` must come before `to`.'),
    result: timeline,
  },
  'history.lag': { params: z.object({ period: lagPeriod }), result: lag },
  /** Newest first. */
  'snapshots.list': {
    params: z.object({
      scheduled: z.boolean().default(true),
      limit: z.int().min(1).max(MAX_SNAPSHOTS_LISTED).default(100),
    }),
    result: z.array(snapshotInfo),
  },
  'snapshots.get': { params: z.object({ id: z.int() }), result: snapshot },
};
