import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { BinaryFacts, BinarySymbol } from '../../shared/contract/binary-facts.ts';

// Builds of one program share nearly all their names and most of their sizes. So they are stored as a stack of layers,
// each of which holds only how its build differs from the one below. A symbol keeps its slot all the way up the stack,
// and one that is gone has no bytes and no copies.

/** A build is read by going through every layer below it, so a stack ends at these bounds. */
const MAX_LAYERS = 500;
const MAX_SLOTS_A_SYMBOL = 2;

/** Just under the longest string that V8 makes. */
const MAX_LAYER_BYTES = 500e6;
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 } };

const FIGURES = ['bytes', 'ownBytes', 'copies'] as const;

type Whole = Omit<BinaryFacts, 'symbols'>;

/** In columns, which compress better than rows. */
interface Layer extends Whole, Record<(typeof FIGURES)[number], number[]> {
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

function readStack(stack: readonly Uint8Array[]): { slots: BinarySymbol[]; top: Layer | undefined } {
  const slots: BinarySymbol[] = [];
  let top: Layer | undefined;
  for (const packed of stack) top = addLayer(slots, packed);
  return { slots, top };
}

const wholeOf = ({ format, fileBytes, note, sections }: Whole): Whole => ({
  format,
  fileBytes,
  note,
  sections,
});

/** `after` has what each of the slots `before` becomes, and then the new slots. */
function packSlots(
  whole: Whole,
  before: readonly BinarySymbol[],
  after: readonly (BinarySymbol | undefined)[],
): Buffer {
  const columns = { names: [], generics: [], crates: [], steps: [], bytes: [], ownBytes: [], copies: [] };
  const layer: Layer = { ...wholeOf(whole), ...columns };
  let lastSlot = 0;
  for (const [slot, is] of after.entries()) {
    const was = before[slot];
    if (is && !was) {
      layer.names.push(is.name);
      layer.generics.push(is.generic === is.name ? null : is.generic);
      layer.crates.push(is.crate);
    }
    if (FIGURES.every((figure) => (was?.[figure] ?? 0) === (is?.[figure] ?? 0))) continue;
    layer.steps.push(slot - lastSlot);
    lastSlot = slot;
    for (const figure of FIGURES) layer[figure].push((is?.[figure] ?? 0) - (was?.[figure] ?? 0));
  }
  return brotliCompressSync(JSON.stringify(layer), BROTLI);
}

function packLayer(facts: BinaryFacts, slots: readonly BinarySymbol[]): Buffer {
  const { symbols } = facts;
  const unplaced = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  if (unplaced.size < symbols.length) throw new Error('Two symbols have one name.');
  const placed = slots.map(({ name, generic, crate }) => {
    const after = unplaced.get(name);
    // Another release may give the same name another generic or crate.
    return after?.generic === generic && after.crate === crate && unplaced.delete(name) ? after : undefined;
  });
  // Sorted, so that names which are alike stand together.
  const added = [...unplaced.keys()].sort().map((name) => unplaced.get(name));
  return packSlots(facts, slots, [...placed, ...added]);
}

/** A stack of one layer. It is also the form in which facts travel. */
export function packFacts(facts: BinaryFacts): Buffer {
  return packLayer(facts, []);
}

/** The layer for the top of `stack`, or the first of a new stack. */
export function packOnto(
  facts: BinaryFacts,
  stack: readonly Uint8Array[],
): { isFirst: boolean; packed: Buffer } {
  const { slots } = readStack(stack);
  const isFull = stack.length >= MAX_LAYERS || slots.length > MAX_SLOTS_A_SYMBOL * facts.symbols.length;
  return { isFirst: isFull || stack.length === 0, packed: packLayer(facts, isFull ? [] : slots) };
}

/** One layer that can stand for the lowest of a stack, since every symbol keeps its slot. */
export function mergeLayers(lowest: readonly Uint8Array[]): Buffer {
  const { slots, top } = readStack(lowest);
  return packSlots(top as Layer, [], slots);
}

/** The facts of the top layer. */
export function unpackFacts(stack: readonly Uint8Array[]): BinaryFacts {
  const { slots, top } = readStack(stack);
  return { ...wholeOf(top as Layer), symbols: slots.filter(isPresent) };
}
