import { chargeUnwindIndex, chargeUnwinding } from './eh-frame.ts';
import { type ElfFile, type ElfSection, SECTION, readElfSections } from './elf-sections.ts';
import { readGoTable } from './go-table.ts';
import { Image } from './image.ts';
import { Layout } from './layout.ts';
import type { Source } from './source.ts';
import { damaged } from './unreadable.ts';

const SYMBOL = { function: 2, section: 3, file: 4, threadLocal: 6 };
const FIRST_RESERVED_INDEX = 0xff00;
const INDEX_ELSEWHERE = 0xffff;
const THREAD_LOCAL_FLAG = 0x400;
/** What ARM and RISC-V put where code turns to data and back. */
const MAPPING_SYMBOL = /^\$[adtx](?:\.|rv|$)/;

function readSymbols(image: Image, { sections, isObject, isArm }: ElfFile, section: ElfSection): void {
  const namesSection = sections[section.link];
  if (namesSection === undefined) throw damaged(`section ${section.name} has no table of names`);
  const [table, names] = [image.read(section), image.read(namesSection)];
  const indexSection = sections.find(({ type }) => type === SECTION.symbolIndexes);
  const indexes = indexSection && image.read(indexSection);
  const threadAddress = sections.find(({ flags }) => flags & THREAD_LOCAL_FLAG)?.address ?? 0;
  const { wordBytes } = table;
  const [entryBytes, valueAt, infoAt] = wordBytes === 8 ? [24, 8, 4] : [16, 4, 12];

  for (let at = 0; at + entryBytes <= section.length; at += entryBytes) {
    const type = table.seek(at + infoAt).u8() & 15;
    const index = table.seek(at + infoAt + 2).u16();
    const fullIndex = index === INDEX_ELSEWHERE ? indexes?.seek((4 * at) / entryBytes).u32() : undefined;
    const homeIndex = fullIndex ?? (index < FIRST_RESERVED_INDEX ? index : 0);
    const home = sections[homeIndex];
    if (homeIndex === 0 || home === undefined || type === SYMBOL.section || type === SYMBOL.file) continue;
    const { name, start, length } = image.source.nameIn(names, table.seek(at).u32());
    if (name === '' || MAPPING_SYMBOL.test(name)) continue;

    let address = table.seek(at + valueAt).address();
    // The lowest bit marks Thumb code.
    if (isArm && type === SYMBOL.function) address -= address % 2;
    if (isObject) address += home.address;
    else if (type === SYMBOL.threadLocal) address += threadAddress;
    const symbol = image.define(name, home, address, table.word());
    image.layout.charges.add(symbol, section.start + at, entryBytes);
    image.layout.charges.add(symbol, start, length);
  }
}

/** Each goes to the symbol that it patches. In data with no name, such as a vtable, it goes to the one it points at. */
function chargeRelocations(image: Image, { sections, isObject }: ElfFile, section: ElfSection): void {
  const table = image.read(section);
  const hasAddends = section.type === SECTION.relocationsWithAddends;
  const entryBytes = table.wordBytes * (hasAddends ? 3 : 2);
  const base = isObject ? (sections[section.info]?.address ?? 0) : 0;
  while (table.left >= entryBytes) {
    const start = table.offset;
    const patched = base + table.address();
    // With no symbol in the upper part of this field, the addend is an address.
    const isRelative = table.word() < (table.wordBytes === 8 ? 2 ** 32 : 2 ** 8);
    const addend = hasAddends ? table.address() : NaN;
    const symbol = image.symbolAt(patched) ?? (isRelative ? image.symbolAt(addend) : undefined);
    image.layout.charges.add(symbol, start, entryBytes);
  }
}

export function readElf(source: Source): Layout {
  const layout = new Layout('elf');
  const image = new Image(source, layout);
  const file = readElfSections(source, layout);
  const named = (ending: string): ElfSection | undefined =>
    file.sections.find(({ name, length }) => name.endsWith(ending) && length > 0);

  for (const wanted of [SECTION.symbols, SECTION.exports]) {
    const section = file.sections.find(({ type }) => type === wanted);
    if (section !== undefined) readSymbols(image, file, section);
    if (wanted === SECTION.symbols && layout.symbols.length > 0) layout.named = 'all';
  }
  const [goTable, text] = [named('.gopclntab'), file.sections.find(({ name }) => name === '.text')];
  if (goTable && text) readGoTable(image, goTable, text);
  if (layout.symbols.length === 0) return layout;

  const [frames, frameIndex] = [named('.eh_frame'), named('.eh_frame_hdr')];
  if (frames && !file.isObject) chargeUnwinding(image, frames, named('.gcc_except_table'));
  if (frameIndex) chargeUnwindIndex(image, frameIndex);
  for (const section of file.sections) {
    if (section.type === SECTION.relocations || section.type === SECTION.relocationsWithAddends)
      chargeRelocations(image, file, section);
  }
  return layout;
}
