import type { changeQueries as shapes } from '../../shared/contract/changes.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import { statement } from '../sqlite/statement.ts';
import { TIME_IN_LINE, whereOf } from './changes-filter.ts';
import { readProgress } from './changes-progress.ts';
import { readChange } from './changes-read.ts';
import { readSummary } from './changes-summary.ts';
import { readTotals, readTrend } from './changes-trend.ts';
import { readOpenProgress } from './findings-progress.ts';
import { readOpenFindings } from './findings.ts';
import type { QueryContext } from './query-context.ts';

/** So that the rows and what is said of their progress are of one moment. */
function atOnce<T>(context: QueryContext, read: () => T): T {
  return context.warehouse.transaction(read)();
}

export const changeQueries: Handlers<typeof shapes, QueryContext> = {
  'changes.list': ({ limit, offset, ...filter }, context) =>
    atOnce(context, () => {
      const [where, values] = whereOf(context, filter);
      const order =
        filter.afterSequence === undefined
          ? `${TIME_IN_LINE} DESC, repo, position DESC, withdrawn`
          : 'sequence';
      const listed = statement<{ repo: string; id: string }>(
        context.warehouse,
        `SELECT repo, id FROM changes WHERE ${where} ORDER BY ${order} LIMIT @limit OFFSET @offset`,
      ).all({ ...values, limit, offset });
      return {
        changes: listed.flatMap(({ repo, id }) => readChange(context, repo, id) ?? []),
        total:
          statement<number>(context.warehouse, `SELECT count(*) FROM changes WHERE ${where}`)
            .pluck()
            .get(values) ?? 0,
        progress: readProgress(context, filter.repo, filter.rule),
      };
    }),
  'changes.get': ({ repo, commit }, context) => atOnce(context, () => readChange(context, repo, commit)),
  'changes.summary': (filter, context) => atOnce(context, () => readSummary(context, filter)),
  'changes.trend': ({ repo, since }, context) =>
    atOnce(context, () => ({
      points: readTrend(context, repo, since ? Date.parse(since) : -Infinity),
      progress: readProgress(context, repo),
    })),
  'changes.standing': (_, context) =>
    atOnce(context, () =>
      readOpenProgress(context).map((progress) => {
        const open = readOpenFindings(context, progress.repo).filter(({ accepted }) => !accepted);
        const counts = Array.from(
          Map.groupBy(open, ({ rule }) => rule),
          ([rule, { length }]) => [rule, length] as const,
        );
        return { ...progress, totals: readTotals(context, progress.repo), open: Object.fromEntries(counts) };
      }),
    ),
};
