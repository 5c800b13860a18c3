import { posix } from 'node:path';
import type { Build, MeasuredFunction } from '../../shared/contract/binaries.ts';
import type { BinaryFacts, BinarySymbol } from '../../shared/contract/binary-facts.ts';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { Language, OfFile } from '../facts/raw-tables.ts';
import type { SymbolFact } from '../facts/source-facts.ts';
import type { Database } from '../sqlite/database.ts';
import { derivedFromRaw } from './coderoom-raw.ts';

// Debug information is not read, so a symbol is tied to a function by its name. Where that leaves a doubt, it is not tied.

/** A function that a compiler may have made a symbol of. */
interface Compiled {
  path: string;
  language: Language;
  symbol: SymbolFact;
  /** What a symbol may call its Rust crate or its Go package. */
  crates: string[];
}

export type FindSource = (symbol: BinarySymbol) => (Compiled & { isClosure: boolean }) | null;

const COMPILED: readonly Language[] = ['rust', 'go', 'c', 'cpp'];
const CLOSURE = /(::\{.*|(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm)+)$/;

const wordsIn = (text: string): string[] => text.replaceAll('-', '_').match(/[\p{L}\p{N}_]+/gu) ?? [];

function cratesOf({ path, language }: OfFile<unknown>, own: ManifestDep[], commands: Set<string>): string[] {
  const ecosystem = language === 'go' ? 'go' : 'cargo';
  const above = own.filter(
    (dep) => dep.ecosystem === ecosystem && path.startsWith(dep.path.replace(/[^/]*$/, '')),
  );
  const nearest = Math.max(...above.map((dep) => dep.path.length));
  const names = above.filter((dep) => dep.path.length === nearest);
  const folder = posix.dirname(path);
  if (language === 'go')
    return commands.has(folder)
      ? ['main']
      : names.map((dep) => posix.join(dep.name, posix.relative(posix.dirname(dep.path), folder)));
  const target = /(?:^|\/)(?:src\/bin|examples|benches|tests)\/([^/.]+)/.exec(path)?.[1];
  return (target === undefined ? names.map(({ name }) => name) : [target]).map((name) =>
    name.replaceAll('-', '_'),
  );
}

const functionsOf = derivedFromRaw(
  ['symbol_facts', 'manifest_deps'],
  500_000,
  (read): Compiled[] => {
    const own = read('manifest_deps').filter(({ role }) => role === 'publishes' || role === 'maps');
    const files = read('symbol_facts').filter(({ language }) => COMPILED.includes(language));
    const mains = files.filter(({ facts }) =>
      facts.some(({ name, owner }) => name === 'main' && owner === null),
    );
    const commands = new Set(mains.map(({ path }) => posix.dirname(path)));
    return files.flatMap((file) => {
      const { path, language, facts } = file;
      const crates = cratesOf(file, own, commands);
      return facts.filter(({ isTest }) => !isTest).map((symbol) => ({ path, language, symbol, crates }));
    });
  },
  (functions) => functions.length,
);

/** Whether a function may be the one that stands in `scope`: the words before its name. */
function fitsScope({ path, language, symbol }: Compiled, scope: string[]): boolean {
  const { owner, trait, generic } = symbol;
  if (owner !== null) {
    const isBlanket = trait !== undefined && generic?.inherited.includes(owner);
    const isOwned = isBlanket || scope.includes(wordsIn(owner).at(-1) ?? '');
    return isOwned && (trait === undefined || scope.includes(trait));
  }
  if (language !== 'rust' || scope.length === 0) return true;
  const module = wordsIn(path.replace(/(\/mod)?\.rs$/, '')).at(-1) ?? '';
  return !/^\p{Lu}/u.test(scope.at(-1) ?? '') && ['lib', 'main', ...scope].includes(module);
}

/** Finds the function, at the member's published head, that a symbol of this build was compiled from. */
export function sourceFinder(warehouse: Database, build: Pick<Build, 'repo' | 'name'>): FindSource {
  const functions = functionsOf(warehouse, build.repo);
  const byName = Map.groupBy(functions, ({ symbol }) => symbol.name);
  // Cargo's [[bin]] gives a crate the name of its binary, which need not be its package's.
  const [program = ''] = wordsIn(posix.basename(build.name));
  const isProgramKnown = functions.some(({ crates }) => crates.includes(program));

  function isOwn({ language, crates }: Compiled, { name, crate }: BinarySymbol, scope: string[]): boolean {
    if (scope.length === 0) return language !== 'go';
    // Only C++ spells out parameters, and nothing says which namespaces are a member's.
    if (language === 'cpp') return /[\w>]\(/.test(name) && !/^(std$|__)/.test(crate);
    if (language === 'c') return false;
    return crates.includes(crate) || (language === 'rust' && crate === program && !isProgramKnown);
  }

  return (symbol) => {
    const scope = wordsIn(symbol.generic.replace(CLOSURE, ''));
    const namesakes = byName.get(scope.pop() ?? '') ?? [];
    const [best, next] = namesakes
      .filter((each) => isOwn(each, symbol, scope) && fitsScope(each, scope))
      .map((each) => {
        const shared = wordsIn(each.path).filter((word) => word === program || scope.includes(word));
        return { each, score: shared.length + (each.symbol.owner === null ? 0 : 100) };
      })
      .sort((a, b) => b.score - a.score);
    // Two in one file are overloads, or the sides of a `cfg`.
    const isTie = next !== undefined && next.score === best?.score && next.each.path !== best.each.path;
    return best === undefined || isTie ? null : { ...best.each, isClosure: CLOSURE.test(symbol.generic) };
  };
}

/** The bytes and copies of each of the member's generic functions that has a symbol in the build. */
export function measureGenerics(
  { symbols }: BinaryFacts,
  findSource: FindSource,
): Omit<MeasuredFunction, 'repo' | 'build'>[] {
  const measured = new Map<SymbolFact, Omit<MeasuredFunction, 'repo' | 'build'>>();
  for (const [generic, copies] of Map.groupBy(symbols, (symbol) => symbol.generic)) {
    const found = findSource(copies[0] as BinarySymbol);
    if (found?.symbol.generic === undefined) continue;
    const { path, symbol, isClosure } = found;
    const row = measured.get(symbol) ?? {
      path,
      function: symbol.name,
      owner: symbol.owner,
      generic,
      bytes: 0,
      copies: 0,
    };
    measured.set(symbol, row);
    if (!isClosure) row.generic = generic;
    for (const copy of copies) {
      row.bytes += copy.bytes;
      if (!isClosure) row.copies += copy.copies;
    }
  }
  return [...measured.values()];
}
