import { defineLens } from '../chain/define-fold.ts';

export const versionSkew = defineLens({
  name: 'version_skew',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: {
    ecosystem: 'text',
    dependency: 'text',
    requirement: 'text',
    path: 'path',
    conflicts_with: 'list',
  },
  fold() {
    throw new Error('version_skew is not written yet');
  },
});
