import type { OfFile } from '../facts/raw-tables.ts';
import { ANONYMOUS, type Lines, type SymbolFact } from '../facts/source-facts.ts';
import { memoize } from '../feeds/memoize.ts';
import { ownersOf } from '../lenses/complexity.ts';
import type { Tree } from './tree.ts';

/** A function of a tree. It stays the same object for as long as its file's symbols do. */
export interface Func extends Lines {
  path: string;
  symbol: SymbolFact;
  /** With its owner, as a message names it. */
  label: string;
  /** How many before it in its file have that label. */
  nth: number;
}

const functionsOf = memoize(({ path, facts }: OfFile<readonly SymbolFact[]>): Func[] => {
  const owners = ownersOf(facts);
  const counts = new Map<string, number>();
  return facts.map((symbol, at) => {
    const label = labelOf(symbol.name, owners[at] ?? null);
    const nth = counts.get(label) ?? 0;
    counts.set(label, nth + 1);
    return { path, symbol, label, nth, line: symbol.line, endLine: symbol.endLine };
  });
});

function labelOf(name: string, owner: string | null): string {
  if (name === ANONYMOUS) return owner === null ? 'an unnamed function' : `an unnamed function in ${owner}`;
  return owner === null ? name : `${owner}.${name}`;
}

export function functionsIn(tree: Tree, path: string): readonly Func[] {
  const symbols = tree.sources.get(path)?.symbols;
  return symbols ? functionsOf(symbols) : [];
}

export function isProduct(tree: Tree, { path, symbol }: Func): boolean {
  return !symbol.isTest && tree.isProduct(path);
}

export const productFunctions = memoize((tree: Tree): Func[] =>
  tree.tables.symbol_facts
    .filter(({ path }) => tree.isProduct(path))
    .flatMap((symbols) => functionsOf(symbols).filter(({ symbol }) => !symbol.isTest)),
);

const bearersOf = memoize((tree: Tree): Map<string, number> => {
  const counts = new Map<string, number>();
  for (const { label } of productFunctions(tree)) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
});

/** What tells a function from all others of its tree: its label alone, unless it has namesakes. */
export function keyOf(tree: Tree, func: Func): string {
  const { label, path, nth } = func;
  return bearersOf(tree).get(label) === 1 && isProduct(tree, func) ? label : `${label} ${path} ${nth}`;
}

/** The function that a lens's row is about. */
export function functionOfRow(
  tree: Tree,
  row: { path: string; function: string; line: number },
): Func | undefined {
  return functionsIn(tree, row.path).find(
    ({ line, symbol }) => line === row.line && symbol.name === row.function,
  );
}
