import type { Cursor, Encoding } from './cursor.ts';
import type { Section } from './image.ts';
import type { Layout } from './layout.ts';
import type { Source } from './source.ts';
import { Unreadable, unfinished } from './unreadable.ts';

/** By a program's first four bytes. */
export const MACH_O_ENCODINGS = new Map<string, Encoding>([
  ['cffaedfe', { littleEndian: true, wordBytes: 8 }],
  ['cefaedfe', { littleEndian: true, wordBytes: 4 }],
  ['feedfacf', { littleEndian: false, wordBytes: 8 }],
  ['feedface', { littleEndian: false, wordBytes: 4 }],
]);
const COMMAND = { segment: 0x1, symbols: 0x2, segment64: 0x19, functionStarts: 0x26 };
const ZEROED_TYPES = [0x1, 0xc, 0x12];
const LOADER_TABLES = ['rebase', 'bind', 'weak bind', 'lazy bind', 'exports'];
/** The commands that are a list of offsets and sizes in `__LINKEDIT`, and what lies at each. */
const LINKED_TABLES = new Map([
  [0x1d, ['code signature']],
  [0x22, LOADER_TABLES],
  [COMMAND.functionStarts, ['function starts']],
  [0x29, ['data in code']],
  [0x80000022, LOADER_TABLES],
  [0x80000033, ['exports']],
  [0x80000034, ['fixups']],
]);

export interface MachSection extends Section {
  memoryBytes: number;
}

export interface MachFile {
  sections: MachSection[];
  textAddress: number;
  symbols?: { table: Cursor; names: Cursor };
  functionStarts?: Cursor;
}

/** Reads the headers of the program that starts at `origin`, and sets the source's encoding. */
export function readLoadCommands(source: Source, layout: Layout, origin: number, prefix: string): MachFile {
  const encoding = MACH_O_ENCODINGS.get(source.magicAt(origin));
  if (encoding === undefined) throw new Unreadable('holds something other than a Mach-O program.');
  source.encoding = encoding;
  const { wordBytes } = encoding;
  const headerBytes = 24 + wordBytes;
  const header = source.read(origin, headerBytes, 'the Mach-O header');
  const count = header.seek(16).u32();
  const commands = source.read(origin + headerBytes, header.u32(), 'the load commands');
  layout.addHeaders(origin, headerBytes + commands.left);

  const file: MachFile = { sections: [], textAddress: 0 };
  const add = (name: string, offset: number, length: number): Section => {
    const start = length === 0 ? 0 : origin + offset;
    source.require(start, length, `section ${name}`);
    layout.addSection(prefix + name, start, length);
    return { name, address: 0, start, length };
  };
  const read = ({ name, start, length }: Section): Cursor => source.read(start, length, `section ${name}`);

  function readSegment(command: Cursor): void {
    const [segment, address] = [command.paddedText(16), command.address()];
    const [offset, length] = [command.seek(16 + 2 * wordBytes).word(), command.word()];
    source.require(origin + offset, length, `segment ${segment}`);
    if (segment === '__TEXT') file.textAddress = address;
    if (segment === '__LINKEDIT') add(segment, offset, length);
    const sectionCount = command.seek(24 + 4 * wordBytes).u32();
    command.skip(4);
    for (let left = sectionCount; left > 0; left--) {
      const entry = command.take(56 + 3 * wordBytes);
      const name = [entry.paddedText(16), entry.paddedText(16)].reverse().join();
      const [address, memoryBytes, offset] = [entry.address(), entry.word(), entry.u32()];
      const [, relocationsAt, relocations, flags] = [entry.u32(), entry.u32(), entry.u32(), entry.u32()];
      // A file of debugging information keeps the program's sections, but not their bytes.
      const isInFile = offset !== 0 && length !== 0 && !ZEROED_TYPES.includes(flags & 0xff);
      file.sections.push({ ...add(name, offset, isInFile ? memoryBytes : 0), address, memoryBytes });
      add('relocations', relocationsAt, 8 * relocations);
    }
  }

  for (let left = count; left > 0; left--) {
    const [type, length] = [commands.u32(), commands.u32()];
    if (length === 0) throw unfinished('its load commands are not filled in');
    const command = commands.take(length - 8);
    if (type === COMMAND.segment || type === COMMAND.segment64) readSegment(command);
    if (type === COMMAND.symbols) {
      const table = read(add('__LINKEDIT,symbols', command.u32(), command.u32() * (8 + wordBytes)));
      file.symbols = { table, names: read(add('__LINKEDIT,names', command.u32(), command.u32())) };
    }
    for (const name of LINKED_TABLES.get(type) ?? []) {
      const section = add(`__LINKEDIT,${name}`, command.u32(), command.u32());
      if (type === COMMAND.functionStarts) file.functionStarts = read(section);
    }
  }
  return file;
}
