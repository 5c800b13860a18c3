import { defineLens } from '../chain/define-fold.ts';

export const changeRisk = defineLens({
  name: 'change_risk',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    commit: 'commit',
    committed_at: 'time',
    author: 'text',
    subject: 'text',
    score: 'integer',
    reasons: 'list',
  },
  fold() {
    throw new Error('change_risk is not written yet');
  },
});
