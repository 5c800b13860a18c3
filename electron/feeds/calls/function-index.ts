import { comparePaths } from '../../facts/compare-paths.ts';
import type { Language, RawTables, OfFile } from '../../facts/raw-tables.ts';
import type { CallEdge, SymbolFact, Visibility } from '../../facts/source-facts.ts';
import type { Family } from '../../languages/base/family.ts';
import { FAMILIES, FAMILY_OF } from '../../languages/languages.ts';
import { isTestPath } from '../../languages/test-path.ts';
import { memoize, remembered } from '../memoize.ts';
import { lookUpBy, trimmed } from './lookup.ts';
import { canSee } from './visibility.ts';

export interface SourceFile {
  path: string;
  folder: string;
  /** The last part of `folder`. */
  folderName: string | undefined;
  /** The folder that has its name, where its own modules are. */
  stemFolder: string;
  /** What other files call it: its stem, or its folder if that is its unit or it is a file such as `index.ts`. */
  module: string;
  /** Where its names are seen without an import: the file itself, or its folder. */
  unit: string;
  family: Family;
  isTest: boolean;
  functions: Callable[];
}

export interface Callable {
  file: SourceFile;
  /** Its place among the file's functions. */
  place: number;
  symbol: SymbolFact;
  /** The function that it is nested in. */
  parent: Callable | undefined;
  /** With a `visibility`: the folder whose files see it. */
  seenUnder: string | undefined;
}

/**
 * The functions that a name may mean. With `pattern` it is a guess: it means one of them at most, and only one that
 * `isOffered` to its file. The list is not cut down to those, since all calls of a common name share it.
 * `name` is any free function, `.name` any method, `*::name` either, `Type::name` that type's,
 * and `_::name` any trait's.
 */
export interface Meaning {
  functions: readonly Callable[];
  pattern?: string;
}

/** There is one for each name of each member in memory, so its lists are shared wherever they are equal. */
interface Namesakes {
  all: readonly Callable[];
  free: readonly Callable[];
  /** Those that a value can call. */
  methods: readonly Callable[];
  /** The methods, and each type's other functions. */
  owned: readonly Callable[];
  /** By owner and by trait. Every trait's are also under `_`. */
  byType: ReadonlyMap<string, readonly Callable[]>;
}

/** A few namesakes in scope are variants for different platforms, and all count as called. More are ambiguous. */
export const MAX_VARIANTS = 8;
const NOTHING: Meaning = { functions: [] };
const NO_TYPES: Namesakes['byType'] = new Map();
/** Of every family, as one borrows another's: Deno has `mod.ts`. */
const FOLDER_STEMS = FAMILIES.flatMap(({ traits }) => traits.folderStems);

export const inUnit = lookUpBy(({ file }: Callable) => file.unit);
export const inModule = lookUpBy(({ file }: Callable): string | undefined => file.module);
const nestedIn = lookUpBy(({ parent }: Callable) => parent);

function nameIn(pattern: string): string {
  return pattern.replace(/^\.|^.*::/, '');
}

const indexes = new WeakMap<RawTables['symbol_facts'], FunctionIndex>();
const sortedOut = new WeakMap<readonly Callable[], Namesakes>();

/** Several folds in a row ask for the index of the same rows. An `earlier` index of the member saves most of the work. */
export function indexFunctions(symbols: RawTables['symbol_facts'], earlier?: FunctionIndex): FunctionIndex {
  return remembered(indexes, symbols, () => new FunctionIndex(symbols, earlier));
}

/** A member's functions, and what a name means in each of its files. It never changes, and shares what it can with `earlier`. */
export class FunctionIndex {
  /** In order of path. A file whose symbols are as they were is the same object. */
  readonly files = new Map<string, SourceFile>();
  readonly functions: Callable[] = [];
  /** The bearers of each name. A list is the same object while they are the same. */
  private readonly names: Map<Family, Map<string, readonly Callable[]>>;

  constructor(symbols: RawTables['symbol_facts'], earlier?: FunctionIndex) {
    for (const row of symbols) {
      if (!FAMILY_OF[row.language].reads.includes('calls')) continue;
      const file = sourceFileOf(row);
      this.files.set(row.path, file);
      for (const callable of file.functions) this.functions.push(callable);
    }
    this.names = new Map(FAMILIES.map((family) => [family, new Map(earlier?.names.get(family))]));
    const [added, gone] = [this.filesNotIn(earlier), new Set(earlier?.filesNotIn(this))];
    for (const [family, names] of this.names) {
      const bearers = (files: Iterable<SourceFile>): Map<string, Callable[]> =>
        bearersOf([...files].filter((file) => file.family === family));
      for (const name of bearers(gone).keys()) {
        const kept = names.get(name)?.filter(({ file }) => !gone.has(file)) ?? [];
        if (kept.length > 0) names.set(name, trimmed(kept));
        else names.delete(name);
      }
      bearers(added).forEach((more, name) =>
        names.set(name, names.get(name)?.concat(more).sort(inOrder) ?? trimmed(more)),
      );
    }
  }

  /** The names that may mean other functions than in `earlier`. */
  namesChangedSince(earlier: FunctionIndex): Set<string> {
    return new Set(bearersOf([...this.filesNotIn(earlier), ...earlier.filesNotIn(this)]).keys());
  }

  /** Never leaves out a function that the name could mean, as far as the syntax tells. */
  resolve(file: SourceFile, edge: CallEdge): Meaning {
    const { name, scope, via, root } = edge;
    const namesakes = this.namesakes(file.family, name);
    if (!namesakes || via === 'alias') return NOTHING;
    const { all, free, methods, byType } = namesakes;
    const { overridesMethods, qualifier } = file.family.traits;
    if (via === 'text') return { functions: all, pattern: `*::${name}` };
    if (via === 'name') return resolveBare(file, edge, free);

    const ofType = scope === undefined ? undefined : byType.get(scope);
    // The standard library's type has the member's methods only through the member's traits.
    if (root === 'std') return guess(byType.get('_') ?? [], `_::${name}`, file);
    if (ofType && !(via === 'member' && overridesMethods && methods.length > 1))
      return resolveInType(file, edge, ofType);
    if (via === 'member') return guess(methods, `.${name}`, file);
    if (qualifier === 'module or outside type') {
      if (/^[A-Z]/.test(scope ?? '')) return guess(byType.get('_') ?? [], `_::${name}`, file);
      return oneOf(free, name, file, root);
    }

    const named = inModule(free, scope);
    if (named.length === 1 || (name === 'default' && named.length <= MAX_VARIANTS))
      return { functions: trimmed(named) };
    // An imported object looks like an imported module.
    return qualifier === 'module' || named.length > 0
      ? guess(free, name, file)
      : guess(all, `*::${name}`, file);
  }

  /**
   * Whatever a name could mean, however unlikely, and whether or not it is visible. With
   * `isAlias`, its scope may stand for any type.
   */
  allThatMayBeMeant(file: SourceFile, edge: CallEdge, isAlias: boolean): readonly Callable[] {
    const { name, scope, via, root } = edge;
    const namesakes = this.namesakes(file.family, name);
    if (!namesakes || via === 'alias') return [];
    const { all, free, methods, owned, byType } = namesakes;
    const { overridesMethods, qualifier, privacy, unboundName } = file.family.traits;
    if (via === 'text') return all;
    const certain = (): readonly Callable[] | undefined => {
      const { pattern, functions } = this.resolve(file, edge);
      return pattern === undefined && functions.length > 0 ? functions : undefined;
    };
    if (via === 'name')
      return unboundName === 'nothing' ? this.resolve(file, edge).functions : (certain() ?? free);
    // A module can be handed on as an object, whose members are its functions.
    if (qualifier === 'module or object' && privacy === 'member')
      return via === 'path' ? (certain() ?? all) : all;
    const ofType = scope === undefined || overridesMethods ? undefined : byType.get(scope);
    if (!isAlias && root === 'std') return ofType ?? [];
    // The type that has the method may only share its name with one that passes the call on.
    if (!isAlias && ofType && (via === 'path' || inUnit(ofType, file.unit).length > 0)) return ofType;
    if (via === 'member') return methods;
    return /^[A-Z]/.test(scope ?? '') && qualifier === 'module or outside type' ? owned : free;
  }

  /** The functions behind a `Meaning`'s pattern. */
  matching(family: Family, pattern: string): readonly Callable[] {
    const name = nameIn(pattern);
    const namesakes = this.namesakes(family, name);
    if (!namesakes) return [];
    if (pattern === name) return namesakes.free;
    if (pattern.startsWith('.')) return namesakes.methods;
    if (pattern.startsWith('*')) return namesakes.all;
    return namesakes.byType.get(pattern.slice(0, -name.length - 2)) ?? [];
  }

  /** They are sorted out when first asked for, since a check asks for few. */
  private namesakes(family: Family, name: string): Namesakes | undefined {
    const bearers = this.names.get(family)?.get(name);
    return bearers && remembered(sortedOut, bearers, () => namesakesOf(name, bearers));
  }

  private filesNotIn(other: FunctionIndex | undefined): SourceFile[] {
    return [...this.files.values()].filter((file) => other?.files.get(file.path) !== file);
  }
}

function inOrder(a: Callable, b: Callable): number {
  return comparePaths(a.file.path, b.file.path) || a.place - b.place;
}

/** By each name that calls them. */
function bearersOf(files: readonly SourceFile[]): Map<string, Callable[]> {
  const bearers = new Map<string, Callable[]>();
  const list = (name: string, callable: Callable): unknown =>
    bearers.get(name)?.push(callable) ?? bearers.set(name, [callable]);
  for (const { functions } of files) {
    for (const callable of functions) {
      const { name, alias = name } = callable.symbol;
      list(name, callable);
      if (alias !== name) list(alias, callable);
    }
  }
  return bearers;
}

function namesakesOf(called: string, bearers: readonly Callable[]): Namesakes {
  const [all, free, methods, owned] = [[], [], [], []] as [Callable[], Callable[], Callable[], Callable[]];
  const byType = new Map<string, Callable[]>();
  for (const callable of bearers) {
    const { name, alias, kind, owner, trait, isStatic } = callable.symbol;
    if (alias === called) for (const list of [all, free]) list.push(callable);
    if (name !== called) continue;
    all.push(callable);
    (kind === 'function' ? free : owned).push(callable);
    if (kind !== 'function' && !isStatic) methods.push(callable);
    for (const type of new Set([owner, trait, trait && '_'])) {
      if (!type) continue;
      const listed = byType.get(type);
      if (listed) listed.push(callable);
      else byType.set(type, [callable]);
    }
  }
  const whole = all.length === bearers.length ? bearers : trimmed(all);
  const share = (list: readonly Callable[]): readonly Callable[] =>
    list.length === all.length ? whole : trimmed(list);
  return {
    all: whole,
    free: share(free),
    methods: share(methods),
    owned: share(owned),
    byType:
      byType.size === 0 ? NO_TYPES : new Map(byType.entries().map(([type, list]) => [type, share(list)])),
  };
}

const sourceFileOf = memoize(({ path, language, facts }: OfFile<readonly SymbolFact[]>): SourceFile => {
  const file = describeFile(path, language);
  const folders: Partial<Record<Visibility, string>> = {};
  for (const [place, symbol] of facts.entries()) {
    const parent = symbol.parent === undefined ? undefined : file.functions[symbol.parent];
    const seenUnder =
      symbol.visibility &&
      (folders[symbol.visibility] ??= file.family.traits.seenUnder?.(path, symbol.visibility));
    file.functions.push({ file, place, symbol, parent, seenUnder });
  }
  return file;
});

function describeFile(path: string, language: Language): SourceFile {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const stem = path.slice(folder.length).replace(/\..*/s, '');
  const folderName = folder.split('/').at(-2);
  const family = FAMILY_OF[language];
  const isOfFolder = family.traits.unit === 'folder';
  return {
    path,
    folder,
    folderName,
    stemFolder: `${folder}${stem}/`,
    module: isOfFolder || FOLDER_STEMS.includes(stem) ? (folderName ?? stem) : stem,
    unit: isOfFolder ? folder : path,
    family,
    isTest: isTestPath(path),
    functions: [],
  };
}

function resolveBare(file: SourceFile, edge: CallEdge, free: readonly Callable[]): Meaning {
  const near = inUnit(free, file.unit);
  for (let within = file.functions[edge.from]; within; within = within.parent) {
    const nested = nestedIn(near, within);
    if (nested.length > 0) return { functions: trimmed(nested) };
  }
  const outer = nestedIn(near, undefined);
  if (outer.length > MAX_VARIANTS) return guess(free, edge.name, file);
  const { unboundName } = file.family.traits;
  if (outer.length > 0 || unboundName === 'nothing') return { functions: trimmed(outer) };
  // A glob may have brought it, or the language itself.
  return guess(unboundName === 'nested in the unit' ? near : free, edge.name, file);
}

function resolveInType(
  file: SourceFile,
  { name, scope, root, from }: CallEdge,
  ofType: readonly Callable[],
): Meaning {
  // A wrapper often has the name of the type that it wraps, and calls that one by its path.
  const isNear = root === undefined || (root === 'super' && file.functions[from]?.symbol.isTest === true);
  const near = isNear ? inUnit(ofType, file.unit).filter(({ symbol }) => symbol.trait !== scope) : [];
  return near.length > 0 && near.length <= MAX_VARIANTS
    ? { functions: trimmed(near) }
    : oneOf(ofType, `${scope}::${name}`, file, root ?? 'crate');
}

/** Certain if the file sees just one of them, and the path by which it was named starts inside the member. */
function oneOf(functions: readonly Callable[], pattern: string, from: SourceFile, root = ''): Meaning {
  const seen = functions.length > MAX_VARIANTS ? [] : functions.filter((each) => isOffered(from, each));
  const [only] = seen;
  const isInside =
    /^(crate|self|super)$/.test(root) || only?.file.path.replaceAll('-', '_').split(/[/.]/).includes(root);
  // No path shows the name of the package in the member's top folder.
  const isAtTop = only?.file.unit === '' && from.unit !== '';
  return seen.length === 1 && (isInside || isAtTop)
    ? { functions: trimmed(seen) }
    : guess(functions, pattern, from);
}

function guess(functions: readonly Callable[], pattern: string, from: SourceFile): Meaning {
  return functions.some((each) => isOffered(from, each)) ? { functions, pattern } : NOTHING;
}

/** Whether a file may mean a function that nothing but its name points to. */
export function isOffered(to: SourceFile, callable: Callable): boolean {
  return (to.isTest || !callable.file.isTest) && canSee(to, callable);
}
