import { defineLens } from '../chain/define-fold.ts';

export const churn = defineLens({
  name: 'churn',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    week: 'text',
    week_start: 'time',
    commits: 'integer',
    added: 'integer',
    deleted: 'integer',
    authors: 'integer',
  },
  fold() {
    throw new Error('churn is not written yet');
  },
});
