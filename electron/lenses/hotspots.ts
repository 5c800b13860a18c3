import { defineLens } from '../chain/define-fold.ts';

export const hotspots = defineLens({
  name: 'hotspots',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    path: 'path',
    revisions: 'integer',
    recent_revisions: 'integer',
    complexity: 'integer',
    lines: 'integer',
    score: 'integer',
  },
  fold() {
    throw new Error('hotspots is not written yet');
  },
});
