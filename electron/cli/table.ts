import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrap from 'wrap-ansi';
import { printable } from './terminal.ts';

type Value = string | number | null;

export interface TableOptions {
  /** Null for a pipe, which gets every value whole, on one line a row. */
  width?: number | null;
  /**
   * Keeps to one line a row. It says where each column's text may be cut, and columns that still do not fit are left
   * out. Without it nothing is lost: what does not fit goes under its row.
   */
  cut?: readonly ('start' | 'end' | null)[];
  /** With `cut`: so many first columns are squeezed hard before one of them is left out. */
  essential?: number;
}

const GAP = '  ';
const NARROWEST_TEXT = 24;
const NARROWEST_SQUEEZED = 10;
/** In a pipe, a longer value pushes the rest of its own row to the right, and no other row. */
const WIDEST_PADDING = 60;

/** `watch` and the like give a program no terminal, and set COLUMNS. */
function outputWidth(): number | null {
  const { isTTY, columns } = process.stdout;
  const width = isTTY && columns > 0 ? columns : Number(process.env.COLUMNS);
  return Number.isInteger(width) && width > 0 ? width : null;
}

const widthOf = (widths: number[]): number =>
  widths.reduce((sum, each) => sum + each + GAP.length, -GAP.length);

/** The widths of the first columns: as many as fit, and at least one. */
function fit(natural: number[], least: number[], room: number): number[] {
  let count = least.length;
  while (count > 1 && widthOf(least.slice(0, count)) > room) count -= 1;
  const widths = least.slice(0, count);
  // The room that is left goes to the narrowest of the columns that are cut, so one long value takes it from no other.
  while (widthOf(widths) < room) {
    const cut = [...widths.keys()].filter((column) => (widths[column] ?? 0) < (natural[column] ?? 0));
    const [narrowest] = cut.sort((a, b) => (widths[a] ?? 0) - (widths[b] ?? 0));
    if (narrowest === undefined) break;
    widths[narrowest] = (widths[narrowest] ?? 0) + 1;
  }
  return widths;
}

function hang(lead: string, text: string, width: number): string {
  const indent = stringWidth(lead);
  const lines = wrap(text, Math.max(1, width - indent), { hard: true });
  return lead + lines.replaceAll('\n', `\n${' '.repeat(indent)}`);
}

/** Aligned columns that fit the terminal. Those that hold only numbers are set to the right. */
export function table(
  header: readonly string[],
  rows: readonly (readonly Value[])[],
  { width = outputWidth(), cut, essential = 1 }: TableOptions = {},
): string {
  const lines = [header, ...rows].map((row) => row.map((value) => printable(String(value ?? ''))));
  const sizes = lines.map((line) => line.map((text) => stringWidth(text)));
  const natural = header.map((_, column) =>
    sizes.reduce((most, size) => Math.max(most, size[column] ?? 0), 0),
  );
  const numeric = header.map((_, column) => rows.every((row) => typeof row[column] !== 'string'));
  const cutTo = (most: number): number[] =>
    natural.map((size, column) => (cut?.[column] ? Math.min(size, most) : size));
  const squeezed = cutTo(NARROWEST_SQUEEZED).slice(0, essential);
  const isTight = width !== null && widthOf(cutTo(NARROWEST_TEXT).slice(0, essential)) > width;
  const least = isTight ? squeezed : cutTo(NARROWEST_TEXT);
  const widths =
    width === null ? natural.map((size) => Math.min(size, WIDEST_PADDING)) : fit(natural, least, width);
  const rest = header.slice(widths.length);

  function align(line: string[], row: number): string {
    const cells = widths.map((room, column) => {
      let [text, size] = [line[column] ?? '', sizes[row]?.[column] ?? 0];
      if (width !== null && size > room) {
        text = truncate(text, room, { position: cut?.[column] ?? 'end' });
        size = stringWidth(text);
      }
      const padding = ' '.repeat(Math.max(0, room - size));
      return numeric[column] ? padding + text : text + padding;
    });
    return cells.join(GAP);
  }

  function draw(line: string[], row: number): string {
    const aligned = align(line, row);
    if (width === null || cut !== undefined || rest.length === 0) return aligned.trimEnd();
    const values = line.slice(widths.length);
    if (rest.length === 1 && width - widthOf(widths) - GAP.length >= NARROWEST_TEXT)
      return hang(aligned + GAP, values.join(), width).trimEnd();
    const below = values.flatMap((text, place) =>
      row === 0 || text === '' ? [] : hang(`    ${rest[place]}: `, text, width),
    );
    return [aligned.trimEnd(), ...below].join('\n');
  }

  const leftOut =
    width !== null && cut !== undefined && rest.length > 0
      ? [hang('', `No room for ${rest.join(', ')}. A pipe gets every column.`, width)]
      : [];
  return [...lines.map(draw), ...leftOut].join('\n');
}
