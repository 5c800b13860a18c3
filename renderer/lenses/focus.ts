import type { Range } from '../../shared/contract/lenses.ts';

/** A narrowing of a lens's rows by a click, shown as a chip. */
export interface Focus {
  label: string;
  range: Range;
  /** With all members on show: the one whose file or folder this is. */
  repo?: string | undefined;
}

export function exactly(column: string, value: string | number): Range {
  return { column, from: value, to: value };
}

export function rangesOf(focuses: readonly Focus[]): Range[] {
  return focuses.flatMap(({ range, repo }) =>
    repo === undefined ? [range] : [exactly('repo', repo), range],
  );
}

/** The rows that meet `focuses` and `next`, with one chip for each column. A week of March ends where March does. */
export function withFocus(focuses: readonly Focus[], next: Focus): Focus[] {
  const { column, bucket, from, to } = next.range;
  const old = focuses.find(({ range }) => range.column === column && range.bucket === bucket);
  if (old === undefined) return [...focuses, next];
  const range = {
    ...next.range,
    from: old.range.from > from ? old.range.from : from,
    to: old.range.to < to ? old.range.to : to,
  };
  return focuses.map((focus) => (focus === old ? { ...next, range } : focus));
}
