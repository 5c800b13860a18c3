import {
  type Bucket,
  HOLD_LANES,
  type Lane,
  lane,
  type Span,
  type Timeline,
} from '../../shared/contract/past.ts';
import { DAY_MS, MINUTE_MS, SECOND_MS, toIso } from '../../shared/time.ts';
import { LONG_SPAN_MS } from '../control/past-schema.ts';
import type { Database } from '../sqlite/database.ts';

const MAX_SPANS = 400;
export const MAX_BUCKETS = 240;
const BUCKET_STEPS_MS = [
  ...[0.01, 0.05, 0.25, 1, 2, 5, 15].map((seconds) => seconds * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30, 60, 180, 360].map((minutes) => minutes * MINUTE_MS),
];

/** Jobs and holds are read alike. Each query names its index, as a wrong plan would scan a million rows. */
const JOBS = {
  table: 'jobs',
  inLane: 'kind = :lane AND started_at IS NOT NULL',
  open: `INDEXED BY jobs_by_status WHERE status = 'running'`,
  failed: `status = 'failed'`,
  // A cell's name follows its member's in its key.
  columns: `id AS jobId, status, reason, CASE WHEN kind IN ('feed', 'lens')
    THEN repo || ' · ' || substr(key, instr(key, ':' || repo || ':') + length(repo) + 2)
    ELSE coalesce(repo, 'workspace') END AS label`,
};
const HOLDS = {
  table: 'holds',
  inLane: 'state = :lane',
  open: 'INDEXED BY holds_by_end WHERE ended_at IS NULL',
  failed: '0',
  columns: `hold ->> 'jobId' AS jobId, iif(ended_at IS NULL, 'running', 'done') AS status,
    nullif(hold ->> 'reason', '') AS reason, coalesce(hold ->> 'command', hold ->> 'by', '') AS label`,
};

interface Range {
  lane: Lane;
  fromMs: number;
  toMs: number;
  bucketMs: number;
}
type SpanRow = Omit<Span, 'startedAt' | 'endedAt'> & { startMs: number; endMs: number | null };

/** What ran in a range. The answer's size is bounded, whatever the range holds. */
export function readTimeline(control: Database, fromMs: number, toMs: number): Timeline {
  const leastMs = (toMs - fromMs) / MAX_BUCKETS;
  const bucketMs = BUCKET_STEPS_MS.find((step) => step >= leastMs) ?? Math.ceil(leastMs / DAY_MS) * DAY_MS;
  const readLane = (name: Lane): Timeline['lanes'][number] => {
    const source = HOLD_LANES.includes(name) ? HOLDS : JOBS;
    const range = { lane: name, fromMs, toMs, bucketMs };
    const buckets = readBuckets(control, source, range);
    const crowded = buckets.reduce((sum, { count }) => sum + count, 0) > MAX_SPANS;
    return { lane: name, spans: readSpans(control, source, range, crowded), buckets: crowded ? buckets : [] };
  };
  return control.transaction(() => ({ bucketMs, lanes: lane.options.map(readLane) }))();
}

function readBuckets(control: Database, { table, inLane, failed }: typeof JOBS, range: Range): Bucket[] {
  const { bucketMs } = range;
  const sql =
    bucketMs >= MINUTE_MS
      ? `SELECT minute / ${bucketMs} AS slot, sum(count) AS count, sum(failed) AS failed, sum(busy_ms) AS busyMs
         FROM activity_minutes WHERE lane = :lane AND minute BETWEEN :fromMs AND :toMs GROUP BY slot`
      : `SELECT ended_at / ${bucketMs} AS slot, count(*) AS count, sum(${failed}) AS failed,
           sum(ended_at - started_at) AS busyMs
         FROM ${table} INDEXED BY ${table}_on_timeline
         WHERE ${inLane} AND ended_at BETWEEN :fromMs AND :toMs GROUP BY slot`;
  // Whole buckets, so that those at the edges keep their height while the range pans.
  const fromMs = Math.floor(range.fromMs / bucketMs) * bucketMs;
  const toMs = (Math.floor(range.toMs / bucketMs) + 1) * bucketMs - 1;
  const rows = control.prepare(sql).all({ ...range, fromMs, toMs }) as (Omit<Bucket, 'at'> & {
    slot: number;
  })[];
  return rows.map(({ slot, ...sums }) => ({ at: toIso(slot * bucketMs), ...sums }));
}

function readSpans(control: Database, source: typeof JOBS, range: Range, crowded: boolean): Span[] {
  const { table, inLane, open, columns } = source;
  const length = 'ended_at - started_at';
  const short = `INDEXED BY ${table}_on_timeline
    WHERE ended_at BETWEEN :fromMs AND :toMs + ${LONG_SPAN_MS} AND ${length} < ${LONG_SPAN_MS}`;
  const long = `INDEXED BY ${table}_long WHERE ended_at >= :fromMs AND ${length} >= ${LONG_SPAN_MS}`;
  const parts = crowded ? [`${long} AND ${length} >= :bucketMs`, open] : [short, long, open];
  return parts
    .flatMap(
      (part) =>
        control
          .prepare(
            `SELECT ${columns}, started_at AS startMs, ended_at AS endMs FROM ${table} ${part}
             AND ${inLane} AND started_at <= :toMs LIMIT ${MAX_SPANS}`,
          )
          .all(range) as SpanRow[],
    )
    .sort((a, b) => a.startMs - b.startMs)
    .map(({ startMs, endMs, ...span }) => ({ ...span, startedAt: toIso(startMs), endedAt: toIso(endMs) }));
}
