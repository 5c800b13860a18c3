import { DAY_MS, toIso } from '../../shared/time.ts';
import { byPath, defineFeed } from '../facts/define-fold.ts';
import { countRecent, lastRevision, whyNoRows } from './file-history.ts';

const MONTH_MS = 30 * DAY_MS;
const QUARTER_MS = 90 * DAY_MS;

export const gitHeat = defineFeed({
  name: 'git_heat',
  version: 2,
  question: 'How often, and how lately, has each file changed?',
  howToRead: 'Commits are counted across renames, and the 30 and 90 days count back from the head commit.',
  inputs: ['commits', 'file_changes', 'files'],
  columns: {
    path: 'path',
    commits_total: 'integer',
    commits_30d: 'integer',
    commits_90d: 'integer',
    authors_total: 'integer',
    last_commit_at: 'time',
  },
  key: byPath,
  order: ['commits_90d DESC, commits_total DESC'],
  per: 'file',
  windowsMs: () => [MONTH_MS, QUARTER_MS],
  fold({ files, history }) {
    const rows = files
      .filter(({ skipped }) => skipped === null || skipped === 'binary')
      .map(({ path }) => {
        const revisions = history.revisionsOf(path);
        return {
          path,
          commits_total: revisions.length,
          commits_30d: countRecent(history, revisions, MONTH_MS),
          commits_90d: countRecent(history, revisions, QUARTER_MS),
          authors_total: new Set(revisions.flatMap(({ people }) => people)).size,
          last_commit_at: toIso(lastRevision(history, revisions).atMs),
        };
      });
    return { rows, whyEmpty: whyNoRows(history) };
  },
});
