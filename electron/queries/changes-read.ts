import { type Change, MAX_OF_A_CHANGE, type Totals } from '../../shared/contract/changes.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { toIso } from '../../shared/time.ts';
import { withAcceptance } from '../changes/acceptances.ts';
import { statement } from '../sqlite/statement.ts';
import { growthByChange } from './binaries-growth.ts';
import { STATE } from './changes-filter.ts';
import type { QueryContext } from './query-context.ts';

/** So that a flood of one rule's findings in a change hides no other rule, as from a webhook that asks for that one. */
const LISTED_OF_EACH_RULE = 10;

interface Stored extends Pick<Change, 'repo' | 'subject' | 'kind' | 'state' | 'why' | 'sequence'> {
  id: string;
  committed_at: number;
  filled_in: number;
  authors: string;
  counts: string | null;
  unread: string | null;
  totals: string | null;
}

export function readChange(context: QueryContext, repo: string, commit: string): Change | null {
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
  const growth = growthByChange(context).filter((each) => each.repo === repo && each.change === commit);
  const grown = (isFixed: number): Finding[] =>
    growth.flatMap((each) => (each.isFixed === isFixed ? each.finding : []));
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
