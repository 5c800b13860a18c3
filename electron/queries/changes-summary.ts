import type { Change, ChangeFilter, ChangeSummary } from '../../shared/contract/changes.ts';
import { statement } from '../sqlite/statement.ts';
import { GROWN, STATE, whereOf } from './changes-filter.ts';
import { readProgress } from './changes-progress.ts';
import type { QueryContext } from './query-context.ts';

export function readSummary(context: QueryContext, filter: ChangeFilter): ChangeSummary {
  const [where, values] = whereOf(context, filter);
  const countOf = (isFixed: number): string =>
    `total((SELECT count(*) FROM change_findings WHERE repo = changes.repo AND change = changes.id AND is_fixed = ${isFixed}
           AND rule = coalesce(@rule, rule)) + (SELECT count(*) FROM ${GROWN} AND value ->> 2 = ${isFixed}))`;
  const groups = statement<Pick<Change, 'kind' | 'state'> & Record<'count' | 'introduced' | 'fixed', number>>(
    context.warehouse,
    `SELECT kind, ${STATE} AS state, count(*) AS count, ${countOf(0)} AS introduced, ${countOf(1)} AS fixed
         FROM changes WHERE ${where} GROUP BY 1, 2`,
  ).all(values);
  const inLine = groups.filter(({ state }) => state !== 'withdrawn');
  const sum = (some: typeof groups, of: 'count' | 'introduced' | 'fixed' = 'count'): number =>
    some.reduce((total, group) => total + group[of], 0);
  const ofKind = (wanted: Change['kind']): number => sum(inLine.filter(({ kind }) => kind === wanted));
  const inState = (wanted: Change['state']): number => sum(groups.filter(({ state }) => state === wanted));
  return {
    changes: sum(inLine),
    byKind: { person: ofKind('person'), bot: ofKind('bot'), agent: ofKind('agent') },
    introduced: sum(inLine, 'introduced'),
    fixed: sum(inLine, 'fixed'),
    waiting: inState('waiting'),
    unreadable: inState('unreadable'),
    withdrawn: inState('withdrawn'),
    progress: readProgress(context, filter.repo, filter.rule),
  };
}
