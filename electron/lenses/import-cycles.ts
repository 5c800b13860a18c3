import { defineLens } from '../chain/define-fold.ts';

export const importCycles = defineLens({
  name: 'import_cycles',
  version: 1,
  question: '',
  howToRead: '',
  inputs: ['files'],
  columns: { group: 'integer', files: 'integer', paths: 'list', cycle: 'list' },
  fold() {
    throw new Error('import_cycles is not written yet');
  },
});
