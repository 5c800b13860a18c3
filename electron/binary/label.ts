import type {
  BinaryFacts,
  BinaryFormat,
  BinarySection,
  BinarySymbol,
} from '../../shared/contract/binary-facts.ts';
import type { Layout } from './layout.ts';
import { nameSymbols, shorten } from './names/name-symbols.ts';

const NATIVE_ADVICE =
  'Use the file from before it is stripped: leave out `strip` and the linker\'s `-s`, and set `strip = "debuginfo"` or `false` in Cargo\'s profile.';
const HOW_TO_KEEP: Record<Exclude<BinaryFormat, 'pe'>, string> = {
  elf: NATIVE_ADVICE,
  'mach-o': NATIVE_ADVICE,
  wasm: 'Keep its name section: link without `--strip-all`, and give `wasm-opt` the flag `-g`.',
};

function noteOn({ format, named, symbols }: Layout): string | null {
  if (format === 'pe')
    return "Only a PE file's sections are read. For its symbols, use a build of the same program for Linux or macOS.";
  if (named === 'all') return null;
  if (named === 'go functions')
    return "It is stripped. Its functions come from Go's own table, and its data has no names: build without `-ldflags=-s` to keep them.";
  const known =
    symbols.length === 0
      ? 'It is stripped, so only its sections are known.'
      : 'It names only the symbols that it exports, as a stripped file does.';
  return `${known} ${HOW_TO_KEEP[format]}`;
}

/** For each of the layout's symbols, the one that all of its name are joined in. */
function joinSymbols(layout: Layout): BinarySymbol[] {
  const byName = new Map<string, BinarySymbol>();
  /** A symbol may be listed twice, as an export or as both forms of a C++ constructor. It counts once. */
  const places = new Map<BinarySymbol, Set<number>>();
  const firstPlaces = new Map<BinarySymbol, number>();
  return nameSymbols(layout).map(({ name, generic, crate, isPiece }, index) => {
    const { size = 0, place = 0 } = layout.symbols[index] ?? {};
    let symbol = byName.get(name);
    if (symbol === undefined) {
      byName.set(name, (symbol = { name, generic, crate, bytes: 0, ownBytes: 0, copies: 0 }));
      firstPlaces.set(symbol, place);
    } else {
      const seen = places.get(symbol) ?? new Set([firstPlaces.get(symbol) ?? 0]);
      if (seen.has(place)) return symbol;
      places.set(symbol, seen.add(place));
    }
    symbol.ownBytes = Math.min(symbol.ownBytes + size, Number.MAX_SAFE_INTEGER);
    if (!isPiece) symbol.copies += 1;
    return symbol;
  });
}

/** Gives each byte of the file one section, and at most one symbol. */
export function label(layout: Layout, fileBytes: number): BinaryFacts {
  const joined = joinSymbols(layout);
  const lastEnd = layout.sections.ends.reduce((most, end) => Math.max(most, end), 0);
  layout.addSection('[padding]', 0, lastEnd);
  layout.addSection('[trailing bytes]', lastEnd, fileBytes - lastEnd);
  const [pieces, charges] = [layout.sections.flatten(), layout.charges.flatten()];

  const sections = new Map<string, BinarySection>();
  let next = 0;
  for (const [piece, owner] of pieces.owners.entries()) {
    const [start, end] = [pieces.starts[piece] ?? 0, pieces.ends[piece] ?? 0];
    const name = shorten(layout.sectionNames[owner] ?? '');
    const section = sections.get(name) ?? { name, bytes: 0, unclaimedBytes: 0 };
    sections.set(name, section);
    section.bytes += end - start;
    section.unclaimedBytes += end - start;
    for (; (charges.starts[next] ?? end) < end; next++) {
      const chargeEnd = charges.ends[next] ?? 0;
      const bytes = Math.min(chargeEnd, end) - Math.max(charges.starts[next] ?? 0, start);
      const symbol = joined[charges.owners[next] ?? 0];
      if (symbol !== undefined) {
        symbol.bytes += bytes;
        section.unclaimedBytes -= bytes;
      }
      if (chargeEnd > end) break;
    }
  }
  const symbols = [...new Set(joined)];
  for (const symbol of symbols) symbol.copies ||= 1;
  return {
    format: layout.format,
    fileBytes,
    note: noteOn(layout),
    sections: [...sections.values()],
    symbols,
  };
}
