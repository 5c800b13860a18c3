import { defineLens } from '../chain/define-fold.ts';

export const ownership = defineLens({
  name: 'ownership',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path: 'path', main_author: 'text?', authors: 'list', truck_factor: 'integer' },
  fold() {
    throw new Error('ownership is not written yet');
  },
});
