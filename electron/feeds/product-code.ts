import type { Fixtures } from '../facts/define-fold.ts';
import { languageOf } from '../languages/languages.ts';
import { isSidePath, isTestPath } from '../languages/test-path.ts';

/**
 * Source that is no test, example, benchmark or build script. Lenses list it first: otherwise fixtures, licences and
 * release chores fill their top rows.
 */
export function isProductCode(path: string, fixtures: Fixtures): boolean {
  return languageOf(path) !== null && !isTestPath(path, fixtures) && !isSidePath(path);
}
