import { defineLens } from '../chain/define-fold.ts';

export const duplicates = defineLens({
  name: 'duplicates',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { group: 'integer', path: 'path', line: 'line', lines: 'integer', tokens: 'integer' },
  fold() {
    throw new Error('duplicates is not written yet');
  },
});
