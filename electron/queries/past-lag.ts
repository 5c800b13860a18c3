import {
  type Lag,
  LAG_PERIOD_MS,
  type FoldedPush,
  type LagFigures,
  type LagPeriod,
} from '../../shared/contract/past.ts';
import { HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { readStatuses } from '../chain/member-status.ts';
import { remembered } from '../feeds/memoize.ts';
import type { Database } from '../sqlite/database.ts';

const BUCKET_MS: Record<LagPeriod, number> = { hour: MINUTE_MS, day: 15 * MINUTE_MS, week: 2 * HOUR_MS };

export function readLag(
  control: Database,
  period: LagPeriod,
  targetMs: number,
  nowMs: number,
): Omit<Lag, 'lastPushes'> {
  const bucketMs = BUCKET_MS[period];
  const fromMs = nowMs - LAG_PERIOD_MS[period];
  const byBucket = new Map<number, number[]>();
  const byMember = new Map<string, number[]>();
  const worst = new Map<number, { lagMs: number; atMs: number }>();
  const openSince = new Map<string, number>();
  const episodes = control
    .prepare(
      `SELECT repo, started_at, ended_at FROM lag_episodes WHERE ended_at >= ?
       UNION ALL SELECT repo, started_at, ended_at FROM lag_episodes WHERE ended_at IS NULL`,
    )
    .raw()
    .all(fromMs) as [string, number, number | null][];
  for (const [repo, startMs, endedMs] of episodes) {
    const endMs = endedMs ?? Math.max(nowMs, startMs);
    if (endedMs === null) openSince.set(repo, startMs);
    const lagMs = endMs - startMs;
    const slotMs = Math.floor(Math.min(endMs, nowMs) / bucketMs) * bucketMs;
    if (lagMs >= (worst.get(slotMs)?.lagMs ?? 0))
      worst.set(slotMs, { lagMs, atMs: Math.max(startMs, endMs - 1) });
    remembered(byBucket, slotMs, () => []).push(lagMs);
    remembered(byMember, repo, () => []).push(lagMs);
  }
  return {
    from: toIso(fromMs),
    to: toIso(nowMs),
    targetMs,
    bucketMs,
    overall: episodes.length === 0 ? null : figuresOf([...byMember.values()].flat(), targetMs),
    buckets: [...byBucket].map(([atMs, lags]) => ({
      at: toIso(atMs),
      worstAt: toIso(worst.get(atMs)?.atMs ?? atMs),
      ...figuresOf(lags, targetMs),
    })),
    members: [...byMember]
      .map(([repo, lags]) => ({
        repo,
        openSince: toIso(openSince.get(repo) ?? null),
        ...figuresOf(lags, targetMs),
      }))
      .sort((a, b) => b.worstMs - a.worstMs),
  };
}

export function readLastPushes(control: Database, repos: readonly string[]): FoldedPush[] {
  const statuses = readStatuses(control);
  return repos.flatMap((repo) => {
    const push = statuses.get(repo)?.lastPush;
    return push ? { repo, ...push } : [];
  });
}

/** Percentiles are by nearest rank, so each is a lag that really occurred. */
function figuresOf(lagsMs: number[], targetMs: number): LagFigures {
  const sorted = new Float64Array(lagsMs).sort();
  const percentile = (rank: number): number => sorted[Math.ceil((rank * sorted.length) / 100) - 1] ?? 0;
  return {
    episodes: sorted.length,
    overTarget: sorted.length - 1 - sorted.findLastIndex((lagMs) => lagMs <= targetMs),
    p50Ms: percentile(50),
    p95Ms: percentile(95),
    worstMs: percentile(100),
  };
}
