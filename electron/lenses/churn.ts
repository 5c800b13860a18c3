import { DAY_MS, toIso } from '../../shared/time.ts';
import { defineLens } from '../facts/define-fold.ts';
import { NO_COMMITS } from '../feeds/file-history.ts';

const WEEK_MS = 7 * DAY_MS;
/** 1970 began on a Thursday. */
const MONDAY_TO_THURSDAY_MS = 3 * DAY_MS;

function mondayOf(atMs: number): number {
  return Math.floor((atMs + MONDAY_TO_THURSDAY_MS) / WEEK_MS) * WEEK_MS - MONDAY_TO_THURSDAY_MS;
}

/** An ISO week belongs to the year of its Thursday. */
function isoWeek(mondayMs: number): string {
  const thursdayMs = mondayMs + MONDAY_TO_THURSDAY_MS;
  const year = new Date(thursdayMs).getUTCFullYear();
  const week = Math.floor((thursdayMs - Date.UTC(year, 0)) / WEEK_MS) + 1;
  return `${year}-W${String(week).padStart(2, '0')}`;
}

export const churn = defineLens({
  name: 'churn',
  version: 2,
  question: 'How much moves each week?',
  howToRead:
    'Each row is an ISO week in UTC that had commits; lines of vendored, generated and excluded files are counted apart, as skipped_lines.',
  inputs: ['commits', 'file_changes', 'files'],
  columns: {
    week: 'text',
    week_start: 'time',
    commits: 'integer',
    added: 'integer',
    deleted: 'integer',
    authors: 'integer',
    merges: 'integer',
    skipped_lines: 'integer',
  },
  hidden: { emails: 'list' },
  key: ({ week_start }) => week_start,
  order: ['week DESC, commits DESC'],
  per: 'commit',
  fold({ history }, _, earlier) {
    const stored = new Map(earlier.rows().map((row) => [row.week_start, row]));
    const begin = (
      mondayMs: number,
    ): { row: ReturnType<typeof earlier.rows>[number]; emails: Set<string> } => {
      const week_start = toIso(mondayMs);
      const nothing = {
        commits: 0,
        added: 0,
        deleted: 0,
        authors: 0,
        merges: 0,
        skipped_lines: 0,
        emails: [],
      };
      const row = { week: isoWeek(mondayMs), week_start, ...nothing, ...stored.get(week_start) };
      return { row, emails: new Set(row.emails) };
    };

    const weeks = new Map<number, ReturnType<typeof begin>>();
    for (const { commit, changes } of history.from(earlier.commits)) {
      const mondayMs = mondayOf(commit.committedAtMs);
      const week = weeks.get(mondayMs) ?? begin(mondayMs);
      weeks.set(mondayMs, week);
      const { row, emails } = week;
      for (const author of commit.authors) if (author.kind === 'person') emails.add(history.identify(author));
      row.commits += 1;
      row.merges += Number(commit.isMerge);
      for (const { skipped, added, deleted } of changes) {
        if (skipped) {
          row.skipped_lines += (added ?? 0) + (deleted ?? 0);
        } else {
          row.added += added ?? 0;
          row.deleted += deleted ?? 0;
        }
      }
    }
    const rows = Array.from(weeks.values(), ({ row, emails }) => ({
      ...row,
      authors: emails.size,
      emails: [...emails],
    }));
    return { rows, whyEmpty: NO_COMMITS };
  },
});
