import type { FoldInfo, Row } from '../../shared/contract/lenses.ts';
import { lineColumnOf } from '../../shared/lens-columns.ts';
import type { Place } from '../../shared/place.ts';

type Columns = FoldInfo['columns'];

/** The place that one `path` column of a row names. */
export function placeIn(columns: Columns, row: Row, pathColumn: string): Place | null {
  const path = row[pathColumn];
  if (typeof path !== 'string') return null;
  const line = row[lineColumnOf(columns, pathColumn) ?? ''];
  return {
    pane: 'coderoom',
    repo: String(row.repo),
    path,
    line: typeof line === 'number' ? line : undefined,
  };
}

/** Where a row leads: to its first path. */
export function placeOf(columns: Columns, row: Row): Place | null {
  const first = columns.find(({ type }) => type === 'path');
  return first === undefined ? null : placeIn(columns, row, first.name);
}

/** A lens's rows have no id, so a row is known by the names and lines in it. Its figures may change. */
export function identityOf(columns: Columns, row: Row): unknown[] {
  const naming = columns.filter(({ type }) => ['text', 'path', 'line', 'commit'].includes(type));
  return [row.repo, ...naming.map(({ name }) => row[name])];
}
