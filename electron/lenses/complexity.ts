import { defineLens } from '../chain/define-fold.ts';

export const complexity = defineLens({
  name: 'complexity',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    path: 'path',
    function: 'text',
    line: 'line',
    ccn: 'integer',
    lines: 'integer',
    params: 'integer',
  },
  fold() {
    throw new Error('complexity is not written yet');
  },
});
