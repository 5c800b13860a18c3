import { defineLens } from '../chain/define-fold.ts';

export const deadCode = defineLens({
  name: 'dead_code',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path: 'path', function: 'text', line: 'line', lines: 'integer' },
  fold() {
    throw new Error('dead_code is not written yet');
  },
});
