import { defineFeed } from '../chain/define-fold.ts';

export const callGraph = defineFeed({
  name: 'call_graph',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path: 'path', function: 'text' },
  fold() {
    throw new Error('call_graph is not written yet');
  },
});
