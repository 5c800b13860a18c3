import type { ColumnType, FoldInfo, Row } from '../../shared/contract/lenses.ts';
import { lineColumnOf } from '../../shared/lens-columns.ts';
import { table } from './table.ts';

/** Figures come first, and what is long or says little comes last, where a narrow terminal drops it. */
const PLACES: Record<ColumnType, number> = {
  integer: 0,
  real: 0,
  path: 2,
  line: 2,
  commit: 2,
  text: 3,
  time: 4,
  list: 5,
  boolean: 6,
};
const MEMBER_PLACE = 1;

/** A lens's rows for a person to read. A line is written with its path, as editors take it: `src/a.rs:12`. */
export function lensTable({ columns }: FoldInfo, rows: Row[], withMember: boolean): string {
  const lineColumns = new Map(
    columns.flatMap(({ name, type }) =>
      type === 'path' ? [[name, lineColumnOf(columns, name)] as const] : [],
    ),
  );
  const shown = columns
    .filter(({ name }) => ![...lineColumns.values()].includes(name))
    .map((column) => ({ ...column, place: PLACES[column.type] }))
    .concat(withMember ? { name: 'repo', type: 'text', place: MEMBER_PLACE } : [])
    .sort((a, b) => a.place - b.place);
  const valueOf = (row: Row, name: string): string | number | null => {
    const [value = null, line = null] = [row[name], row[lineColumns.get(name) ?? '']];
    if (value === null || typeof value === 'number') return value;
    return [value].flat().join(', ') + (line === null ? '' : `:${String(line)}`);
  };
  return table(
    shown.map(({ name }) => name),
    rows.map((row) => shown.map(({ name }) => valueOf(row, name))),
    {
      essential: shown.filter(({ place }) => place <= PLACES.text).length,
      cut: shown.map(({ type }) =>
        type === 'path' ? 'start' : ['text', 'list', 'commit'].includes(type) ? 'end' : null,
      ),
    },
  );
}
