import type { Cursor } from './cursor.ts';
import type { Section } from './image.ts';
import type { Layout } from './layout.ts';
import type { Source } from './source.ts';
import { damaged, pastLimit, unfinished } from './unreadable.ts';
import { MAX_BINARY_SECTIONS } from '../../shared/contract/binary-facts.ts';

export const SECTION = {
  none: 0,
  symbols: 2,
  names: 3,
  relocationsWithAddends: 4,
  zeroed: 8,
  relocations: 9,
  exports: 11,
  symbolIndexes: 18,
};
const OBJECT_FILE = 1;
const ARM = 40;
const LOADED_SEGMENT = 1;
const NUMBER_ELSEWHERE = 0xffff;

export interface ElfSection extends Section {
  type: number;
  flags: number;
  link: number;
  info: number;
}

export interface ElfFile {
  sections: ElfSection[];
  /** Not yet linked, so that its symbols count from their sections' starts. */
  isObject: boolean;
  isArm: boolean;
}

function readSectionHeader(entry: Cursor): Omit<ElfSection, 'name'> & { nameAt: number } {
  const [nameAt, type, flags] = [entry.u32(), entry.u32(), entry.word()];
  const [address, start, length] = [entry.address(), entry.word(), entry.word()];
  return { nameAt, type, flags, address, start, length, link: entry.u32(), info: entry.u32() };
}

/** A packed file has no sections. Its segments stand in for them. */
function addSegments(source: Source, layout: Layout, table: Cursor, entryBytes: number): void {
  for (let index = 0; table.left > 0; index++) {
    const entry = table.take(entryBytes);
    if (entry.u32() !== LOADED_SEGMENT) continue;
    const [start, length] = [entry.seek(entry.wordBytes).word(), entry.seek(4 * entry.wordBytes).word()];
    source.require(start, length, `segment ${index}`);
    layout.addSection(`[segment ${index}]`, start, length);
  }
}

/** Reads the headers, and sets the source's encoding. */
export function readElfSections(source: Source, layout: Layout): ElfFile {
  const identity = source.read(0, 16, 'the ELF header').seek(4);
  const [width, order] = [identity.u8(), identity.u8()];
  if (![width, order].every((value) => value === 1 || value === 2))
    throw damaged('its ELF header gives no word size or byte order');
  const wordBytes = 4 * width;
  source.encoding = { littleEndian: order === 1, wordBytes };
  const headerBytes = 40 + 3 * wordBytes;
  const header = source.read(0, headerBytes, 'the ELF header').seek(16);
  const [isObject, isArm] = [header.u16() === OBJECT_FILE, header.u16() === ARM];
  const [segmentsAt, sectionsAt] = [header.seek(24 + wordBytes).word(), header.word()];
  const [segmentBytes, segmentCount] = [header.seek(headerBytes - 10).u16(), header.u16()];
  const [entryBytes, statedCount, statedNames] = [header.u16(), header.u16(), header.u16()];
  const segments = source.read(segmentsAt, segmentBytes * segmentCount, 'the table of segments');
  layout.addHeaders(0, headerBytes);
  layout.addHeaders(segmentsAt, segments.left);
  if (sectionsAt === 0) {
    if (segments.left === 0) throw unfinished('it has neither sections nor segments');
    addSegments(source, layout, segments, segmentBytes);
    return { sections: [], isObject, isArm };
  }

  // Numbers too large for the header are in the first entry.
  const first = readSectionHeader(source.read(sectionsAt, entryBytes, 'the table of sections'));
  const count = statedCount || first.length;
  const table = source.read(sectionsAt, count * entryBytes, 'the table of sections');
  if (count > MAX_BINARY_SECTIONS) throw pastLimit(MAX_BINARY_SECTIONS, 'sections');
  layout.addHeaders(sectionsAt, table.left);
  const headers = Array.from({ length: count }, () => readSectionHeader(table.take(entryBytes)));
  const namesHeader = headers[statedNames === NUMBER_ELSEWHERE ? first.link : statedNames];
  // A linker may give the file its full size first, and fill it afterwards.
  if (namesHeader?.type !== SECTION.names) throw unfinished('its table of sections is not filled in');
  const names = source.read(namesHeader.start, namesHeader.length, "the sections' names");

  const sections = headers.map(({ nameAt, ...section }): ElfSection => {
    const name = source.nameIn(names, nameAt).name || '[unnamed section]';
    const isInFile = section.type !== SECTION.none && section.type !== SECTION.zeroed;
    const [start, length] = isInFile && section.length > 0 ? [section.start, section.length] : [0, 0];
    source.require(start, length, `section ${name}`);
    layout.addSection(name, start, length);
    // An object's sections all have address 0. Their places in the file keep them apart.
    return { ...section, name, start, length, address: isObject ? start : section.address };
  });
  return { sections, isObject, isArm };
}
