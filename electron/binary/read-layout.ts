import { readElf } from './elf.ts';
import type { Layout } from './layout.ts';
import { MACH_O_ENCODINGS } from './mach-o-commands.ts';
import { readMachO, readUniversal } from './mach-o.ts';
import { readPe } from './pe.ts';
import type { Source } from './source.ts';
import { Unreadable, unfinished } from './unreadable.ts';
import { readWasm } from './wasm.ts';

/** Java's class files start as universal files do. Where those have a count, they have a version, from 45. */
const FEW_PROCESSORS = /^000000(?:0[1-9a-f]|1.)$/;

/** Chooses the reader by the file's first bytes. */
export function readLayout(source: Source): Layout {
  const magic = source.magicAt(0);
  if (magic === '7f454c46') return readElf(source);
  if (magic === '0061736d') return readWasm(source);
  if (MACH_O_ENCODINGS.has(magic)) return readMachO(source);
  if (/^cafebab[ef]$/.test(magic) && FEW_PROCESSORS.test(source.magicAt(4))) return readUniversal(source);
  if (magic.startsWith('4d5a')) return readPe(source);
  if (magic === '') throw unfinished('it is empty');
  if (magic === '213c6172')
    throw new Unreadable('is an archive, such as a static library. Give the program that is linked from it.');
  throw new Unreadable('is not an ELF, Mach-O, wasm or PE binary.');
}
