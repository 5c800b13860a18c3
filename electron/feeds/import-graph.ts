import { defineFeed } from '../chain/define-fold.ts';

export const importGraph = defineFeed({
  name: 'import_graph',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path: 'path', line: 'line', target: 'path' },
  fold() {
    throw new Error('import_graph is not written yet');
  },
});
