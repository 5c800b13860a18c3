import { DAY_MS, toIso } from '../../shared/time.ts';
import { defineFeed } from '../facts/define-fold.ts';
import { changesByPath, commitOf, countRecent, lastCommit, whyNoRows } from './file-history.ts';

export const gitHeat = defineFeed({
  name: 'git_heat',
  version: 1,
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
  fold(input) {
    const byPath = changesByPath(input);
    const rows = input.files
      .filter(({ skipped }) => skipped === null || skipped === 'binary')
      .map(({ path }) => {
        const changes = byPath.get(path) ?? [];
        return {
          path,
          commits_total: changes.length,
          commits_30d: countRecent(input, changes, 30 * DAY_MS),
          commits_90d: countRecent(input, changes, 90 * DAY_MS),
          authors_total: new Set(changes.map((change) => commitOf(input, change).authorEmail)).size,
          last_commit_at: toIso(lastCommit(input, changes).committedAtMs),
        };
      })
      .sort((a, b) => b.commits_90d - a.commits_90d || b.commits_total - a.commits_total);
    return { rows, whyEmpty: whyNoRows(input) };
  },
});
