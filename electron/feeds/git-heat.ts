import { defineFeed } from '../chain/define-fold.ts';

export const gitHeat = defineFeed({
  name: 'git_heat',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    path: 'path',
    commits_total: 'integer',
    commits_30d: 'integer',
    commits_90d: 'integer',
    authors_total: 'integer',
    last_commit_at: 'time',
  },
  fold() {
    throw new Error('git_heat is not written yet');
  },
});
