import type { Cursor } from './cursor.ts';
import type { Image, Section } from './image.ts';

/** By the table's first word, the bytes of a function's fixed fields: since Go 1.18, and since 1.20. */
const FIXED_BYTES = new Map([
  [0xfffffff0, 40],
  [0xfffffff1, 44],
]);

/** Passes over a table of values by instruction, and returns how many instruction steps it covers. */
function walkValues(table: Cursor): number {
  let steps = 0;
  for (let isFirst = true; table.leb() !== 0 || isFirst; isFirst = false) steps += table.leb();
  return steps;
}

/**
 * Charges each Go function its part of the table that the runtime keeps for stack traces (`runtime.pcHeader`). In a
 * stripped file the table also gives the functions themselves.
 */
export function readGoTable(image: Image, section: Section, text: Section): void {
  const { layout, source, goTextAddress } = image;
  layout.isGo = true;
  const table = image.read(section);
  const fixedBytes = table.left < 8 ? undefined : FIXED_BYTES.get(table.u32());
  if (fixedBytes === undefined) return;
  const stepBytes = table.seek(6).u8();
  const field = (index: number): number => table.seek(8 + index * table.wordBytes).word();
  const [count, statedText, names, values, functions] = [field(0), field(2), field(3), field(6), field(7)];
  // Go 1.26 no longer states it. In a file with C code a guess can be off, which moves functions but resizes none.
  const isStated = statedText >= text.address && statedText < text.address + text.length;
  const textAddress = goTextAddress ?? (isStated ? statedText : text.address);
  if (goTextAddress === undefined) layout.named = 'go functions';

  /** Functions share equal tables, and the first is charged. */
  const stepsByTable = new Map([[0, 0]]);
  const measure = (at: number, parts: number[][]): number => {
    const known = stepsByTable.get(at);
    if (known !== undefined) return known;
    const steps = walkValues(table.seek(values + at));
    source.spend(table.at - values - at);
    parts.push([values + at, table.at - values - at]);
    stepsByTable.set(at, steps);
    return steps;
  };

  for (let index = 0; index < count; index++) {
    const row = functions + 8 * index;
    const address = textAddress + table.seek(row).u32();
    const record = functions + table.u32();
    const u32At = (at: number): number => table.seek(record + at).u32();
    const { name, start, length } = source.nameIn(table, names + u32At(4));
    const valueTables = u32At(28);
    const recordBytes = fixedBytes + 4 * (valueTables + table.seek(record + fixedBytes - 1).u8());
    table.seek(record).skip(recordBytes);
    source.spend(recordBytes);
    const parts = [
      [row, 8],
      [record, recordBytes],
    ];
    // The table of stack depths covers exactly the function's code. Those of files and lines follow it.
    const size = stepBytes * measure(u32At(16), parts);
    for (const at of [20, 24]) measure(u32At(at), parts);
    for (let each = 0; each < valueTables; each++) measure(u32At(fixedBytes + 4 * each), parts);

    // A symbol table has a plain dot for the middle one.
    const symbol =
      goTextAddress === undefined
        ? image.define(name.replaceAll('·', '.'), text, address, size)
        : image.symbolAt(address);
    layout.charges.add(symbol, start, length);
    for (const [at = 0, bytes = 0] of parts) layout.charges.add(symbol, section.start + at, bytes);
  }
}
