import { defineLens } from '../chain/define-fold.ts';

export const changeCoupling = defineLens({
  name: 'change_coupling',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { path_a: 'path', path_b: 'path', shared: 'integer', degree: 'integer' },
  fold() {
    throw new Error('change_coupling is not written yet');
  },
});
