import type { ChangeFilter } from '../../shared/contract/changes.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { growthByChange } from './binaries-growth.ts';
import { requireCommit } from './coderoom-commit.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

// The SQL that the queries on the table `changes` share.

export const STATE = `CASE WHEN withdrawn IS NOT NULL THEN 'withdrawn' WHEN unreadable IS NOT NULL THEN 'unreadable'
  WHEN sequence IS NULL THEN 'waiting' ELSE 'done' END`;
/** A commit may be dated before its parent, and is listed after it all the same. A withdrawn one is in no later one's line. */
export const TIME_IN_LINE = 'max(committed_at) OVER (PARTITION BY repo, withdrawn IS NULL ORDER BY position)';
/** Its place in the member's history, which also holds the commits that are older than any change. */
const ORD =
  '(SELECT ord FROM commits INDEXED BY commits_by_id WHERE repo = changes.repo AND id = changes.id)';
/** This change's entries in `@grown`, which lists the findings that change_findings does not hold. */
export const GROWN = 'json_each(@grown) WHERE value ->> 0 = changes.repo AND value ->> 1 = changes.id';
export function whereOf(
  context: QueryContext,
  filter: ChangeFilter,
): [sql: string, values: Record<string, unknown>] {
  const { repo, rule, kind, state, since, until, afterSequence, withFindings } = filter;
  if (repo === undefined && (filter.afterCommit ?? filter.upToCommit) !== undefined)
    throw new ConsoleError('usage', 'A range of commits needs a member.');
  const [after, upTo] = [filter.afterCommit, filter.upToCommit].map((commit) =>
    commit === undefined ? undefined : requireCommit(context.warehouse, repo ?? '', commit).ord,
  );
  const anyFinding = 'SELECT 1 FROM change_findings WHERE repo = changes.repo AND change = changes.id';
  const conditions = [
    'repo IN (SELECT value FROM json_each(@repos))',
    rule && `(EXISTS (${anyFinding} AND rule = @rule) OR EXISTS (SELECT 1 FROM ${GROWN}))`,
    withFindings && `(EXISTS (${anyFinding}) OR EXISTS (SELECT 1 FROM ${GROWN}))`,
    kind && 'kind = @kind',
    state && `${STATE} = @state`,
    since && 'committed_at >= @since',
    until && 'committed_at <= @until',
    after !== undefined && `${ORD} > @after`,
    upTo !== undefined && `${ORD} <= @upTo`,
    afterSequence !== undefined && 'sequence > @afterSequence AND NOT filled_in',
  ];
  const [from, to] = [since, until].map((time) => Date.parse(time ?? ''));
  const repos = JSON.stringify(selectMembers(repo, context));
  const growth = growthByChange(context).filter(({ finding }) => finding.rule === (rule ?? finding.rule));
  const grown = JSON.stringify(growth.map((each) => [each.repo, each.change, each.isFixed]));
  return [
    conditions.filter(Boolean).join(' AND '),
    { repos, grown, rule, kind, state, since: from, until: to, after, upTo, afterSequence },
  ];
}
