import { defineLens } from '../chain/define-fold.ts';

export const testGaps = defineLens({
  name: 'test_gaps',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path: 'path', function: 'text', line: 'line', score: 'integer' },
  fold() {
    throw new Error('test_gaps is not written yet');
  },
});
