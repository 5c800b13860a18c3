import { readFileSync } from 'node:fs';
import { binaryFacts } from '../../shared/contract/binary-facts.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { seededRandom } from '../../shared/seeded-random.ts';
import {
  type Target,
  compile,
  compileStrippedGo,
  compileUniversal,
  wrapInComponent,
} from './compile.fixture.ts';
import { readBinaryBytes } from './read-binary.ts';

const built = (folder: string, ...targets: Target[]): Buffer[] =>
  targets.map((target) => readFileSync(compile(folder, target)));

/** By reader, the files that its cases are made from. */
export const FUZZED: Record<string, (folder: string) => Buffer[]> = {
  elf: (folder) => built(folder, 'elf', 'elf, 32 bits', 'elf, big-endian', 'elf, object'),
  go: (folder) => [readFileSync(compileStrippedGo(folder))],
  'mach-o': (folder) => [...built(folder, 'mach-o'), readFileSync(compileUniversal(folder))],
  wasm: (folder) => [...built(folder, 'wasm'), wrapInComponent(compile(folder, 'wasm'))],
  pe: (folder) => built(folder, 'pe'),
};

const EDGES = [0, 1, 0x7f, 0x80, 0xff, 0xffff, 0xff00, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff];

/** Returns a function that gives a damaged copy of one of `files`, the same for the same seed. */
export function damager(files: Buffer[]): (seed: number) => Buffer {
  // Most of a small program is zeros between its parts, where a change shows nothing.
  const places = files.map((file) =>
    [...file.keys()].filter((at) => file.subarray(Math.max(0, at - 8), at + 8).some(Boolean)),
  );
  return (seed) => {
    const random = seededRandom(seed);
    const which = random(files.length);
    const bytes = Buffer.from(files[which]!);
    const place = (): number => Math.min(places[which]![random(places[which]!.length)]!, bytes.length - 4);
    const damages = [
      () => (bytes[place()] = random(256)),
      () => (bytes[place()]! ^= 1 << random(8)),
      () => bytes.writeUInt32LE(EDGES[random(EDGES.length)]!, place() & ~3),
      () => bytes.writeUInt32BE(EDGES[random(EDGES.length)]!, place()),
      () => bytes.writeUInt32LE(random(2 * bytes.length), place() & ~3),
      (from = place()) => bytes.copy(bytes, place(), from, from + random(64)),
      (from = place()) => bytes.fill(random(2) * 255, from, Math.min(bytes.length, from + random(64))),
    ];
    for (let left = 1 + random(1 << random(5)); left > 0; left--) damages[random(damages.length)]!();
    return random(20) === 0 ? bytes.subarray(0, place()) : bytes;
  };
}

/** Throws unless the bytes are refused by name, or give valid facts that sum to their size. */
export function tryCase(bytes: Buffer): 'read' | 'refused' {
  try {
    binaryFacts.parse(readBinaryBytes('case', bytes));
    return 'read';
  } catch (error) {
    if (error instanceof ConsoleError && error.message.startsWith('case ')) return 'refused';
    throw error;
  }
}
