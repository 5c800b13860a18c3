import { FOLDS } from './folds.ts';

/** Tests count with these, so that a new lens fails none of them. */
export const CELLS = FOLDS.length;
export const LENSES = FOLDS.filter(({ kind }) => kind === 'lens').length;
export const ALL_CURRENT = `${LENSES} of ${LENSES}`;
