import type { SizeChange, SizeRow } from '../../shared/binary-views.ts';
import type { BinaryFacts, BinaryFormat, BinaryView } from '../../shared/contract/binary-facts.ts';
import { describeGrowth, signed } from '../../shared/describe-size.ts';
import { formatCount, formatShare, plural } from '../../shared/describe.ts';
import { table } from './table.ts';

export const ROWS_AS_TEXT = 30;
const FORMAT_NAMES: Record<BinaryFormat, string> = { elf: 'ELF', 'mach-o': 'Mach-O', wasm: 'wasm', pe: 'PE' };

const sumOf = <T>(rows: T[], value: (row: T) => number): number =>
  rows.reduce((sum, row) => sum + value(row), 0);

const restName = (rest: unknown[]): string => `[${plural(rest.length, 'more row')}; raise --limit]`;

/** Figures, set to the right, and then a name. A column with no figures is left out. */
function figuresTable(header: string[], rows: string[][]): string {
  const columns = [...header.keys()].filter((column) => rows.some((row) => row[column] !== ''));
  const widths = header.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const align = (row: string[]): string[] =>
    columns.map((column) =>
      (row[column] ?? '').padStart(column < header.length - 1 ? (widths[column] ?? 0) : 0),
    );
  return table(align(header), rows.map(align));
}

/** What is past the limit is one last row, so that the table still sums to the file's size. */
export function describeView(
  facts: BinaryFacts,
  by: BinaryView,
  rows: SizeRow[],
  limit = ROWS_AS_TEXT,
): string {
  const { format, fileBytes, symbols } = facts;
  const [shown, rest] = [rows.slice(0, limit), rows.slice(limit)];
  if (rest.length > 0)
    shown.push({ name: restName(rest), bytes: sumOf(rest, ({ bytes }) => bytes), copies: 0 });
  const inSymbols = formatShare(
    sumOf(symbols, ({ bytes }) => bytes),
    fileBytes,
  );
  const count = sumOf(symbols, ({ copies }) => copies);
  const body = figuresTable(
    ['bytes', 'share', by === 'crate' ? 'symbols' : 'copies', by],
    shown.map(({ name, bytes, copies }) => [
      formatCount(bytes),
      `${((100 * bytes) / fileBytes).toFixed(1)}%`,
      copies === 0 ? '' : formatCount(copies),
      name,
    ]),
  );
  const summary = count === 0 ? '' : `, ${inSymbols} of them in ${plural(count, 'symbol')}`;
  return `${FORMAT_NAMES[format]}, ${plural(fileBytes, 'byte')}${summary}.\n\n${body}`;
}

export function describeDiff(
  { before, after }: Pick<SizeChange, 'before' | 'after'>,
  by: BinaryView,
  rows: SizeChange[],
  limit = ROWS_AS_TEXT,
): string {
  if (rows.length === 0) return `Both have ${plural(before, 'byte')}, and no ${by} differs in size.`;
  const lines = rows.slice(0, limit).map((row) => {
    const { copiesBefore: was, copiesAfter: is } = row;
    const copies = was === is ? formatCount(is) : `${formatCount(was)} → ${formatCount(is)}`;
    return [
      signed(row.delta),
      formatCount(row.before),
      formatCount(row.after),
      was + is === 0 ? '' : copies,
      row.name,
    ];
  });
  const rest = rows.slice(limit);
  if (rest.length > 0) lines.push([signed(sumOf(rest, (row) => row.delta)), '', '', '', restName(rest)]);
  const body = figuresTable(['change', 'before', 'after', by === 'crate' ? 'symbols' : 'copies', by], lines);
  return `From ${formatCount(before)} to ${plural(after, 'byte')}: ${describeGrowth(before, after)}.\n\n${body}`;
}
