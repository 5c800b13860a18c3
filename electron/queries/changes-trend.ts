import type { Totals, TrendPoint } from '../../shared/contract/changes.ts';
import { toIso } from '../../shared/time.ts';
import { readLine } from '../changes/stored-changes.ts';
import { statement } from '../sqlite/statement.ts';
import { TIME_IN_LINE, whereOf } from './changes-filter.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

const MAX_POINTS = 5000;

export function readTrend(context: QueryContext, repo: string | undefined, sinceMs: number): TrendPoint[] {
  const [where, values] = whereOf(context, { repo });
  const steps = statement<{ repo: string; id: string; subject: string; totals: string; at: number }>(
    context.warehouse,
    `SELECT repo, id, subject, totals, ${TIME_IN_LINE} AS at FROM changes
     WHERE ${where} AND withdrawn IS NULL AND totals IS NOT NULL ORDER BY at, repo, position`,
  )
    .all(values)
    .map((step) => ({ ...step, totals: JSON.parse(step.totals) as Totals }));
  const latest = new Map([
    ...selectMembers(repo, context).map((each) => [each, readTotals(context, each)] as const),
    ...steps.toReversed().map((step) => [step.repo, step.totals] as const),
  ]);
  const sum: Record<string, number> = {};
  const add = (totals: Totals | null | undefined, sign: number): void => {
    for (const [name, count] of Object.entries(totals ?? {})) sum[name] = (sum[name] ?? 0) + sign * count;
  };
  for (const totals of latest.values()) add(totals, 1);
  const points = steps.flatMap(({ repo, id, subject, at, totals }) => {
    add(latest.get(repo), -1);
    add(totals, 1);
    latest.set(repo, totals);
    return at < sinceMs ? [] : { repo, commit: id, at: toIso(at), subject, totals: { ...sum } as Totals };
  });
  return points.slice(-MAX_POINTS);
}

export function readTotals({ warehouse }: QueryContext, repo: string): Totals | null {
  return JSON.parse(readLine(warehouse, repo)?.totals ?? 'null') as Totals | null;
}
