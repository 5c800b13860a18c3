import { defineLens } from '../chain/define-fold.ts';

export const codeAge = defineLens({
  name: 'code_age',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path: 'path', last_changed_at: 'time', age_days: 'integer', lines: 'integer' },
  fold() {
    throw new Error('code_age is not written yet');
  },
});
