import { defineLens } from '../chain/define-fold.ts';

export const genericCost = defineLens({
  name: 'generic_cost',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    path: 'path',
    function: 'text',
    line: 'line',
    size: 'integer',
    instantiations: 'integer',
    cost: 'integer',
  },
  fold() {
    throw new Error('generic_cost is not written yet');
  },
});
