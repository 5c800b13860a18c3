import { DAY_MS, toIso } from '../../shared/time.ts';
import { defineLens } from '../facts/define-fold.ts';
import { NO_COMMITS, commitOf, skippedFiles } from '../feeds/file-history.ts';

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
  version: 1,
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
  fold(input) {
    const skipped = skippedFiles(input);
    const commitsByWeek = Map.groupBy(input.commits, (commit) => mondayOf(commit.committedAtMs));
    const changesByWeek = Map.groupBy(input.file_changes, (change) =>
      mondayOf(commitOf(input, change).committedAtMs),
    );
    const rows = [...commitsByWeek]
      .sort(([a], [b]) => b - a)
      .map(([mondayMs, commits]) => {
        const row = {
          week: isoWeek(mondayMs),
          week_start: toIso(mondayMs),
          commits: commits.length,
          added: 0,
          deleted: 0,
          authors: new Set(commits.map((commit) => commit.authorEmail)).size,
          merges: commits.filter((commit) => commit.isMerge).length,
          skipped_lines: 0,
        };
        for (const { file, added, deleted } of changesByWeek.get(mondayMs) ?? []) {
          if (skipped.has(file)) {
            row.skipped_lines += (added ?? 0) + (deleted ?? 0);
          } else {
            row.added += added ?? 0;
            row.deleted += deleted ?? 0;
          }
        }
        return row;
      });
    return { rows, whyEmpty: NO_COMMITS };
  },
});
