import type { FoldInfo } from './contract/lenses.ts';

/** A `line` column belongs to the `path` column before it. */
export function lineColumnOf(columns: FoldInfo['columns'], pathColumn: string): string | undefined {
  const later = columns.slice(columns.findIndex(({ name }) => name === pathColumn) + 1);
  const next = later.find(({ type }) => type === 'line' || type === 'path');
  return next?.type === 'line' ? next.name : undefined;
}
