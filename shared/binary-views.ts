import type { BinaryFacts, BinarySymbol, BinaryView } from './contract/binary-facts.ts';

export interface SizeRow {
  name: string;
  bytes: number;
  /** How many symbols the row joins: 0 for a section, and for bytes that belong to no symbol. */
  copies: number;
}

export interface SizeChange {
  name: string;
  before: number;
  after: number;
  delta: number;
  copiesBefore: number;
  copiesAfter: number;
}

type SymbolView = Exclude<BinaryView, 'section'>;

const byName = (a: { name: string }, b: { name: string }): number =>
  a.name < b.name ? -1 : Number(a.name > b.name);
const largestFirst = (a: SizeRow, b: SizeRow): number => b.bytes - a.bytes || byName(a, b);

/** The bytes that belong to no symbol, as symbols of no copies: `[section .text]`, `[headers]`. */
function unclaimed({ sections }: BinaryFacts): BinarySymbol[] {
  return sections
    .filter(({ unclaimedBytes }) => unclaimedBytes > 0)
    .map((section) => {
      const name = section.name.startsWith('[') ? section.name : `[section ${section.name}]`;
      return { name, generic: name, crate: name, bytes: section.unclaimedBytes, ownBytes: 0, copies: 0 };
    });
}

const labelOf = (symbol: BinarySymbol, by: SymbolView): string => symbol[by === 'symbol' ? 'name' : by];

/** Largest first. The rows sum to the file's size. */
export function viewOf(facts: BinaryFacts, by: BinaryView): SizeRow[] {
  if (by === 'section')
    return facts.sections.map(({ name, bytes }) => ({ name, bytes, copies: 0 })).sort(largestFirst);
  const rows = new Map<string, SizeRow>();
  for (const symbol of facts.symbols.concat(unclaimed(facts))) {
    const name = labelOf(symbol, by);
    const row = rows.get(name) ?? { name, bytes: 0, copies: 0 };
    row.bytes += symbol.bytes;
    row.copies += symbol.copies;
    rows.set(name, row);
  }
  return [...rows.values()].sort(largestFirst);
}

/** The rows whose size differs, largest change first. The deltas sum to the growth. */
export function diffRows(before: readonly SizeRow[], after: readonly SizeRow[]): SizeChange[] {
  const old = new Map(before.map((row) => [row.name, row]));
  const fresh = new Map(after.map((row) => [row.name, row]));
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .map((name) => {
      const { bytes: was = 0, copies: copiesBefore = 0 } = old.get(name) ?? {};
      const { bytes: is = 0, copies: copiesAfter = 0 } = fresh.get(name) ?? {};
      return { name, before: was, after: is, delta: is - was, copiesBefore, copiesAfter };
    })
    .filter(({ delta }) => delta !== 0)
    .sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta) || byName(a, b));
}

export function diffOf(before: BinaryFacts, after: BinaryFacts, by: BinaryView): SizeChange[] {
  return diffRows(viewOf(before, by), viewOf(after, by));
}
