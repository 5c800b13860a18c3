import type { TrendPoint } from '../../shared/contract/changes.ts';
import type { Measure } from '../../shared/describe-changes.ts';

/** A change that moved a measure, by `step` to `value`. */
export interface Step extends TrendPoint {
  /** When it is drawn: no later than now, whatever its commit's date says. */
  atMs: number;
  value: number;
  step: number;
}

export interface Trend {
  fromMs: number;
  /** The measure at `fromMs`, and after the last change. */
  first: number;
  last: number;
  steps: Step[];
}

/** One measure since a time, from points that are oldest first and not empty. */
export function trendOf(points: TrendPoint[], measure: Measure, sinceMs: number, nowMs: number): Trend {
  const steps: Step[] = [];
  const timeOf = (point?: TrendPoint): number => Math.min(Date.parse(point?.at ?? ''), nowMs);
  let last = points[0]?.totals[measure] ?? 0;
  const fromMs = Math.max(sinceMs, timeOf(points[0]));
  for (const point of points) {
    const value = point.totals[measure];
    const atMs = timeOf(point);
    if (value !== last && atMs >= sinceMs) steps.push({ ...point, atMs, value, step: value - last });
    last = value;
  }
  return { fromMs, first: steps[0] ? steps[0].value - steps[0].step : last, last, steps };
}
