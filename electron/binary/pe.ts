import { Layout } from './layout.ts';
import type { Source } from './source.ts';
import { Unreadable, unfinished } from './unreadable.ts';

const SIGNATURE = '50450000';
const WIDE = 0x20b;
const SYMBOL_BYTES = 18;
const SECTION_BYTES = 40;
/** Among the data directories, the only one that gives a place in the file and no address. */
const CERTIFICATES = 4;

/** Only its sections: a PE file's symbols are usually in a PDB beside it. */
export function readPe(source: Source): Layout {
  const layout = new Layout('pe');
  const add = (name: string, start: number, length: number): void => {
    if (start === 0 || length === 0) return;
    source.require(start, length, `section ${name}`);
    layout.addSection(name, start, length);
  };
  const headerAt = source.read(0, 64, 'the DOS header').seek(60).u32();
  const header = source.read(headerAt, 24, 'the PE header');
  if (source.magicAt(headerAt) !== SIGNATURE) throw new Unreadable('starts as a PE file does, but is none.');
  const count = header.seek(6).u16();
  const [symbolsAt, symbolCount] = [header.seek(12).u32(), header.u32()];
  const optional = source.read(headerAt + 24, header.u16(), 'the optional header');
  const table = source.read(optional.base + optional.left, count * SECTION_BYTES, 'the table of sections');
  layout.addHeaders(0, table.base + table.left);

  if (optional.seek(optional.u16() === WIDE ? 108 : 92).u32() > CERTIFICATES) {
    optional.skip(8 * CERTIFICATES);
    add('[certificates]', optional.u32(), optional.u32());
  }
  const namesAt = symbolsAt + symbolCount * SYMBOL_BYTES;
  const names =
    symbolsAt === 0
      ? undefined
      : source.read(namesAt, source.read(namesAt, 4, 'the names').u32(), 'the names');
  if (names) add('[symbols]', symbolsAt, namesAt + names.left - symbolsAt);

  while (table.left > 0) {
    const entry = table.take(SECTION_BYTES);
    const short = entry.paddedText(8);
    const [memoryBytes, address, length, start] = [entry.u32(), entry.u32(), entry.u32(), entry.u32()];
    if (short === '' && address === 0) throw unfinished('its table of sections is not filled in');
    // A name of over eight bytes is a slash and its place among the names.
    const name = names && /^\/\d+$/.test(short) ? source.nameIn(names, Number(short.slice(1))).name : short;
    // In the file a section is filled up to a multiple of 512 bytes or more.
    add(name || '[unnamed section]', start, Math.min(length, memoryBytes || length));
    add('[padding]', start, length);
  }
  return layout;
}
