import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { BinaryFacts, BinarySymbol } from '../../shared/contract/binary-facts.ts';

// Builds of one program share nearly all their names and most of their sizes. So they are stored as a stack of layers,
// each of which holds only how its build differs from the one below. A symbol keeps its slot all the way up the stack,
// and one that is gone has no bytes and no copies.

/** A build is read by going through every layer below it, so a stack ends at these bounds. */
const MAX_LEVELS = 500;
const MAX_SLOTS_A_SYMBOL = 2;

/** Just under the longest string that V8 makes. */
const MAX_LAYER_BYTES = 500e6;
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 } };

const FIGURES = ['bytes', 'ownBytes', 'copies'] as const;

/** In columns, which compress better than rows. */
interface Layer extends Omit<BinaryFacts, 'symbols'>, Record<(typeof FIGURES)[number], number[]> {
  /** Of the new slots. A generic is null where it is the name. */
  names: string[];
  generics: (string | null)[];
  crates: string[];
  /** From each changed slot to the next. The columns of FIGURES hold what is added to each. */
  steps: number[];
}

const isPresent = (symbol: BinarySymbol): boolean => FIGURES.some((figure) => symbol[figure] !== 0);
const emptySlot = (name: string, generic: string, crate: string): BinarySymbol => ({
  name,
  generic,
  crate,
  bytes: 0,
  ownBytes: 0,
  copies: 0,
});

function addLayer(slots: BinarySymbol[], packed: Uint8Array): Layer {
  const text = brotliDecompressSync(packed, { maxOutputLength: MAX_LAYER_BYTES }).toString();
  const layer = JSON.parse(text) as Layer;
  for (const [at, name] of layer.names.entries())
    slots.push(emptySlot(name, layer.generics[at] ?? name, layer.crates[at] as string));
  let slot = 0;
  for (const [at, step] of layer.steps.entries()) {
    const symbol = slots[(slot += step)] as BinarySymbol;
    for (const figure of FIGURES) symbol[figure] += layer[figure][at] as number;
  }
  return layer;
}

function packLayer({ symbols, ...whole }: BinaryFacts, slots: readonly BinarySymbol[]): Buffer {
  const columns = { names: [], generics: [], crates: [], steps: [], bytes: [], ownBytes: [], copies: [] };
  const layer: Layer = { ...whole, ...columns };
  let lastSlot = 0;
  const note = (slot: number, before?: BinarySymbol, after?: BinarySymbol): void => {
    if (FIGURES.every((figure) => (before?.[figure] ?? 0) === (after?.[figure] ?? 0))) return;
    layer.steps.push(slot - lastSlot);
    lastSlot = slot;
    for (const figure of FIGURES) layer[figure].push((after?.[figure] ?? 0) - (before?.[figure] ?? 0));
  };

  const unplaced = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  if (unplaced.size < symbols.length) throw new Error('Two symbols have one name.');
  for (const [slot, before] of slots.entries()) {
    const after = unplaced.get(before.name);
    // Another release may give the same name another generic or crate.
    const isSame = after?.generic === before.generic && after.crate === before.crate;
    if (isSame) unplaced.delete(before.name);
    note(slot, before, isSame ? after : undefined);
  }
  // Sorted, so that names which are alike stand together.
  for (const name of [...unplaced.keys()].sort()) {
    const symbol = unplaced.get(name) as BinarySymbol;
    note(slots.length + layer.names.length, undefined, symbol);
    layer.names.push(name);
    layer.generics.push(symbol.generic === name ? null : symbol.generic);
    layer.crates.push(symbol.crate);
  }
  return brotliCompressSync(JSON.stringify(layer), BROTLI);
}

/** A stack of one layer. It is also the form in which facts travel. */
export function packFacts(facts: BinaryFacts): Buffer {
  return packLayer(facts, []);
}

/** The layer for the top of `stack`, or at level 0 the first of a new stack. */
export function packOnto(
  facts: BinaryFacts,
  stack: readonly Uint8Array[],
): { level: number; packed: Buffer } {
  const slots: BinarySymbol[] = [];
  for (const packed of stack) addLayer(slots, packed);
  const isFull = stack.length >= MAX_LEVELS || slots.length > MAX_SLOTS_A_SYMBOL * facts.symbols.length;
  return isFull
    ? { level: 0, packed: packFacts(facts) }
    : { level: stack.length, packed: packLayer(facts, slots) };
}

/** The facts of the top layer. */
export function unpackFacts(stack: readonly Uint8Array[]): BinaryFacts {
  const slots: BinarySymbol[] = [];
  let top: Layer | undefined;
  for (const packed of stack) top = addLayer(slots, packed);
  const { format, fileBytes, note, sections } = top as Layer;
  return { format, fileBytes, note, sections, symbols: slots.filter(isPresent) };
}
