import type { SourceFunction } from '../../shared/contract/coderoom.ts';
import type { Anchor } from '../../shared/place.ts';

export interface Source {
  lines: readonly string[];
  functions: readonly SourceFunction[];
}

const MAX_TEXT_LENGTH = 200;

const textAt = ({ lines }: Source, line: number): string =>
  (lines[line - 1] ?? '').trim().slice(0, MAX_TEXT_LENGTH);

/** The function that starts at the line, or else the innermost round it. */
export function functionAt(functions: readonly SourceFunction[], line: number): SourceFunction | undefined {
  const round = functions.filter((one) => one.line <= line && line <= one.endLine);
  return round.find((one) => one.line === line) ?? round.at(-1);
}

/** The functions of that name and owner or, with no name, the lines outside all functions. */
function namesakesIn(
  source: Source,
  { name, owner }: Pick<Anchor, 'name' | 'owner'>,
): { line: number; endLine: number }[] {
  if (name !== null) return source.functions.filter((one) => one.name === name && one.owner === owner);
  const isInside = new Uint8Array(source.lines.length + 1);
  for (const { line, endLine } of source.functions) isInside.fill(1, line, endLine + 1);
  return source.lines.flatMap((_, at) => (isInside[at + 1] ? [] : { line: at + 1, endLine: at + 1 }));
}

export function anchorAt(source: Source, line: number): Anchor {
  const { name = null, owner = null, line: first = line } = functionAt(source.functions, line) ?? {};
  const text = textAt(source, first);
  const namesakes = namesakesIn(source, { name, owner });
  const nth = namesakes.filter((one) => one.line < first && textAt(source, one.line) === text).length;
  return { name, owner, text, nth, alone: name !== null && namesakes.length === 1, offset: line - first };
}

/** Where the anchor is now. Undefined if its function is gone, or cannot be told from others of its name. */
export function lineOf(source: Source, anchor: Anchor): number | undefined {
  const namesakes = namesakesIn(source, anchor);
  const found =
    anchor.alone && namesakes.length === 1
      ? namesakes[0]
      : namesakes.filter(({ line }) => textAt(source, line) === anchor.text)[anchor.nth];
  if (found === undefined) return undefined;
  // The line may now lie past the function's end, or in a function nested in it.
  const line = found.line + anchor.offset;
  return functionAt(source.functions, line) === found ? line : found.line;
}
