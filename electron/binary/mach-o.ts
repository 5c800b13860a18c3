import { MAX_BINARY_SYMBOLS } from '../../shared/contract/binary-facts.ts';
import type { Cursor } from './cursor.ts';
import { chargeUnwinding } from './eh-frame.ts';
import { readGoTable } from './go-table.ts';
import { Image } from './image.ts';
import { Layout } from './layout.ts';
import { type MachFile, type MachSection, readLoadCommands } from './mach-o-commands.ts';
import type { Source } from './source.ts';
import { pastLimit, unfinished } from './unreadable.ts';

const UNIVERSAL_64 = 0xcafebabf;
const PROCESSORS = new Map([
  [0x7, 'i386'],
  [0x1000007, 'x86_64'],
  [0xc, 'arm'],
  [0x100000c, 'arm64'],
  [0x200000c, 'arm64_32'],
  [0x12, 'ppc'],
  [0x1000012, 'ppc64'],
]);
/** More than the limit on symbols, since most entries are for debuggers. */
const MAX_ENTRIES = 10_000_000;
const TYPE = { debugging: 0xe0, kind: 0x0e, inSection: 0x0e, external: 0x01 };
/** The file's own header, and the assembler's marks at the start of each section. */
const NO_SYMBOL = /^(?:$|__mh_\w+_header$|ltmp\d+$)/;

interface Entry {
  home: MachSection;
  address: number;
  start: number;
  text: ReturnType<Source['nameIn']>;
}

/** The addresses at which functions start. The list outlasts stripping. */
function readFunctionStarts(list: Cursor | undefined, textAddress: number): number[] {
  const starts = [];
  for (let address = textAddress; list !== undefined && list.left > 0;) {
    const distance = list.leb();
    if (distance === 0) break;
    if (starts.length === MAX_BINARY_SYMBOLS) throw pastLimit(MAX_BINARY_SYMBOLS, 'functions');
    starts.push((address += distance));
  }
  return starts;
}

/** Mach-O stores no sizes. A symbol reaches to the next symbol or function, or to the end of its section. */
function readSymbols(image: Image, { sections, symbols, functionStarts, textAddress }: MachFile): void {
  if (symbols === undefined) return;
  const { source, layout } = image;
  const { table, names } = symbols;
  const entryBytes = 8 + table.wordBytes;
  if (table.left > MAX_ENTRIES * entryBytes) throw pastLimit(MAX_ENTRIES, 'entries in its table of symbols');
  const [defined, debugging]: [Entry[], Entry[]] = [[], []];
  while (table.left > 0) {
    const start = table.offset;
    const [nameAt, type, home] = [table.u32(), table.u8(), sections[table.u8() - 1]];
    table.skip(2);
    const address = table.address();
    if (nameAt === 0 && type === 0) throw unfinished('its table of symbols is not filled in');
    if (home === undefined) continue;
    const entry = { home, address, start, text: source.nameIn(names, nameAt) };
    if (type & TYPE.debugging) debugging.push(entry);
    else if ((type & TYPE.kind) === TYPE.inSection && !NO_SYMBOL.test(entry.text.name)) {
      defined.push(entry);
      if (!(type & TYPE.external)) layout.named = 'all';
    }
  }

  const starts = defined
    .map(({ address }) => address)
    .concat(readFunctionStarts(functionStarts, textAddress));
  const bounds = Float64Array.from(new Set(starts)).sort();
  const nextAfter = new Map(bounds.entries().map(([index, address]) => [address, bounds[index + 1]]));
  const charge = (symbol: number | undefined, { start, text }: Entry): void => {
    layout.charges.add(symbol, start, entryBytes);
    if (text.name !== '') layout.charges.add(symbol, text.start, text.length);
  };
  for (const entry of defined) {
    const { home, address, text } = entry;
    const end = Math.min(nextAfter.get(address) ?? Infinity, home.address + home.memoryBytes);
    charge(image.define(text.name.replace(/^_/, ''), home, address, Math.max(0, end - address)), entry);
  }
  for (const entry of debugging) charge(image.symbolAt(entry.address), entry);
}

function readProgram(source: Source, layout: Layout, origin: number, prefix: string): void {
  const image = new Image(source, layout);
  const file = readLoadCommands(source, layout, origin, prefix);
  const named = (wanted: string): MachSection | undefined =>
    file.sections.find(({ name, length }) => name.endsWith(`,${wanted}`) && length > 0);
  readSymbols(image, file);
  const [goTable, text, frames] = ['__gopclntab', '__text', '__eh_frame'].map(named);
  if (goTable && text) readGoTable(image, goTable, text);
  if (frames) chargeUnwinding(image, frames, undefined);
}

export function readMachO(source: Source): Layout {
  const layout = new Layout('mach-o');
  readProgram(source, layout, 0, '');
  return layout;
}

/** A file with a program for each of several processors. Their sections are kept apart, and their symbols joined. */
export function readUniversal(source: Source): Layout {
  const layout = new Layout('mach-o');
  source.encoding = { littleEndian: false, wordBytes: 4 };
  const header = source.read(0, 8, 'the header');
  const [offsetBytes, entryBytes] = header.u32() === UNIVERSAL_64 ? [8, 32] : [4, 20];
  const table = source.read(8, header.u32() * entryBytes, 'the table of processors');
  layout.addHeaders(0, 8 + table.left);
  while (table.left > 0) {
    const entry = table.take(entryBytes);
    const [type, subtype] = [entry.u32(), entry.u32()];
    const known = PROCESSORS.get(type) ?? `processor ${type}`;
    const processor = known === 'arm64' && (subtype & 0xff) === 2 ? 'arm64e' : known;
    const origin = entry.word(offsetBytes);
    source.require(origin, entry.word(offsetBytes), `the program for ${processor}`);
    readProgram(source, layout, origin, `${processor} `);
  }
  return layout;
}
