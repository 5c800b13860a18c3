import {
  type Change,
  type ChangeFilter,
  MAX_OF_A_CHANGE,
  type Totals,
  type TrendPoint,
  type changeQueries as shapes,
} from '../../shared/contract/changes.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import { withAcceptance } from '../changes/acceptances.ts';
import { readLine } from '../changes/stored-changes.ts';
import { statement } from '../sqlite/statement.ts';
import { growthByChange } from './binaries-growth.ts';
import { readProgress } from './changes-progress.ts';
import { requireCommit } from './coderoom-commit.ts';
import { readOpenFindings } from './findings.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

const STATE = `CASE WHEN withdrawn IS NOT NULL THEN 'withdrawn' WHEN unreadable IS NOT NULL THEN 'unreadable'
  WHEN sequence IS NULL THEN 'waiting' ELSE 'done' END`;
/** A commit may be dated before its parent, and is listed after it all the same. */
const TIME_IN_LINE = 'max(committed_at) OVER (PARTITION BY repo ORDER BY position)';
/** So that a flood of one rule's findings in a change hides no other rule, as from a webhook that asks for that one. */
const LISTED_OF_EACH_RULE = 10;
/** Its place in the member's history, which also holds the commits that are older than any change. */
const ORD =
  '(SELECT ord FROM commits INDEXED BY commits_by_id WHERE repo = changes.repo AND id = changes.id)';
/** This change's entries in `@grown`, which lists the findings that change_findings does not hold. */
const GROWN = 'json_each(@grown) WHERE value ->> 0 = changes.repo AND value ->> 1 = changes.id';
const MAX_POINTS = 5000;

interface Stored extends Pick<Change, 'repo' | 'subject' | 'kind' | 'state' | 'why' | 'sequence'> {
  id: string;
  committed_at: number;
  filled_in: number;
  authors: string;
  counts: string | null;
  unread: string | null;
  totals: string | null;
}

function whereOf(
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

function readChange(context: QueryContext, repo: string, commit: string): Change | null {
  const { warehouse, control, nowMs } = context;
  const stored = statement<Stored>(
    warehouse,
    `SELECT repo, id, committed_at, subject, authors, kind, filled_in, sequence, counts, unread, totals,
       ${STATE} AS state, coalesce(withdrawn, unreadable) AS why FROM changes WHERE repo = ? AND id = ?`,
  ).get(repo, commit);
  if (!stored) return null;
  const findings = (isFixed: number): Finding[] =>
    statement<string>(
      warehouse,
      `SELECT finding FROM (
         SELECT finding, place FROM change_findings WHERE repo = ? AND change = ? AND is_fixed = ?
         ORDER BY row_number() OVER (PARTITION BY rule ORDER BY place) > ${LISTED_OF_EACH_RULE}, place LIMIT ?)
       ORDER BY place`,
    )
      .pluck()
      .all(repo, commit, isFixed, MAX_OF_A_CHANGE)
      .map((json) => withAcceptance(control, JSON.parse(json) as Finding, nowMs));
  const grown = (isFixed: number): Finding[] =>
    growthByChange(context).flatMap((each) =>
      each.repo === repo && each.change === commit && each.isFixed === isFixed ? each.finding : [],
    );
  const [larger, smaller] = [grown(0), grown(1)];
  const { subject, kind, state, why, sequence } = stored;
  const counts = stored.counts
    ? (JSON.parse(stored.counts) as Change['counts'])
    : { introduced: 0, fixed: 0, unread: 0, files: 0 };
  return {
    repo,
    commit,
    committedAt: toIso(stored.committed_at),
    subject,
    authors: JSON.parse(stored.authors) as Change['authors'],
    kind,
    state,
    why,
    filledIn: stored.filled_in === 1,
    sequence,
    introduced: [...larger, ...findings(0)],
    fixed: [...smaller, ...findings(1)],
    unread: JSON.parse(stored.unread ?? '[]') as Change['unread'],
    counts: {
      ...counts,
      introduced: counts.introduced + larger.length,
      fixed: counts.fixed + smaller.length,
    },
    totals: JSON.parse(stored.totals ?? 'null') as Totals | null,
  };
}

function readTrend(context: QueryContext, repo: string | undefined, sinceMs: number): TrendPoint[] {
  const [where, values] = whereOf(context, { repo });
  const steps = statement<Pick<Stored, 'repo' | 'id' | 'subject'> & { at: number; totals: string }>(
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

function readTotals({ warehouse }: QueryContext, repo: string): Totals | null {
  return JSON.parse(readLine(warehouse, repo)?.totals ?? 'null') as Totals | null;
}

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
      const listed = statement<{ repo: string; id: string; total: number }>(
        context.warehouse,
        `SELECT repo, id FROM changes WHERE ${where} ORDER BY ${order} LIMIT @limit OFFSET @offset`,
      ).all({ ...values, limit, offset });
      return {
        changes: listed.flatMap(({ repo, id }) => readChange(context, repo, id) ?? []),
        total:
          statement<number>(context.warehouse, `SELECT count(*) FROM changes WHERE ${where}`)
            .pluck()
            .get(values) ?? 0,
        progress: readProgress(context, filter.repo),
      };
    }),
  'changes.get': ({ repo, commit }, context) => atOnce(context, () => readChange(context, repo, commit)),
  'changes.summary': (filter, context) =>
    atOnce(context, () => {
      const [where, values] = whereOf(context, filter);
      const countOf = (isFixed: number): string =>
        `total((SELECT count(*) FROM change_findings WHERE repo = changes.repo AND change = changes.id AND is_fixed = ${isFixed}
           AND rule = coalesce(@rule, rule)) + (SELECT count(*) FROM ${GROWN} AND value ->> 2 = ${isFixed}))`;
      const groups = statement<
        Pick<Stored, 'kind' | 'state'> & Record<'count' | 'introduced' | 'fixed', number>
      >(
        context.warehouse,
        `SELECT kind, ${STATE} AS state, count(*) AS count, ${countOf(0)} AS introduced, ${countOf(1)} AS fixed
         FROM changes WHERE ${where} GROUP BY 1, 2`,
      ).all(values);
      const inLine = groups.filter(({ state }) => state !== 'withdrawn');
      const sum = (some: typeof groups, of: 'count' | 'introduced' | 'fixed' = 'count'): number =>
        some.reduce((total, group) => total + group[of], 0);
      const ofKind = (wanted: Change['kind']): number => sum(inLine.filter(({ kind }) => kind === wanted));
      const inState = (wanted: Change['state']): number =>
        sum(groups.filter(({ state }) => state === wanted));
      return {
        changes: sum(inLine),
        byKind: { person: ofKind('person'), bot: ofKind('bot'), agent: ofKind('agent') },
        introduced: sum(inLine, 'introduced'),
        fixed: sum(inLine, 'fixed'),
        waiting: inState('waiting'),
        unreadable: inState('unreadable'),
        withdrawn: inState('withdrawn'),
        progress: readProgress(context, filter.repo),
      };
    }),
  'changes.trend': ({ repo, since }, context) =>
    atOnce(context, () => ({
      points: readTrend(context, repo, since ? Date.parse(since) : -Infinity),
      progress: readProgress(context, repo),
    })),
  'changes.standing': (_, context) =>
    atOnce(context, () =>
      readProgress(context, undefined).map((progress) => {
        const open = readOpenFindings(context, progress.repo).filter(({ accepted }) => !accepted);
        const counts = Array.from(
          Map.groupBy(open, ({ rule }) => rule),
          ([rule, { length }]) => [rule, length] as const,
        );
        return { ...progress, totals: readTotals(context, progress.repo), open: Object.fromEntries(counts) };
      }),
    ),
};
