import type { BinaryFacts, BinarySection, BinarySymbol } from '../../shared/contract/binary-facts.ts';
import type { Layout } from './layout.ts';
import { nameSymbol, shorten } from './names.ts';

/** Gives each byte of the file one section, and at most one symbol. */
export function label(layout: Layout, fileBytes: number): BinaryFacts {
  const symbols = new Map<string, BinarySymbol>();
  const joined = layout.symbols.map((raw) => {
    const names = nameSymbol(raw);
    const symbol = symbols.get(names.name) ?? { ...names, bytes: 0, ownBytes: 0, copies: 0 };
    symbol.ownBytes += raw.size;
    symbol.copies += 1;
    symbols.set(symbol.name, symbol);
    return symbol;
  });

  layout.addSection('[padding]', 0, fileBytes);
  const pieces = layout.sections.flatten();
  const charges = layout.charges.flatten();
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
  const { format, note } = layout;
  return { format, fileBytes, note, sections: [...sections.values()], symbols: [...symbols.values()] };
}
