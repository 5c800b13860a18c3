import type { Language, RawTables } from '../../facts/raw-tables.ts';
import type { CallEdge, SymbolFact } from '../../facts/source-facts.ts';
import type { Family } from '../../languages/base/family.ts';
import { FAMILIES, FAMILY_OF } from '../../languages/languages.ts';
import { isTestPath } from '../../languages/test-path.ts';
import { lookUpBy } from './lookup.ts';

export interface SourceFile {
  path: string;
  folder: string;
  /** The last part of `folder`. */
  folderName: string | undefined;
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
  symbol: SymbolFact;
  /** The function that it is nested in. */
  parent: Callable | undefined;
  /** How `call_graph` names it. */
  label: string;
}

/**
 * The functions that a name may mean. With `pattern` it means one of them at most, and nobody can say which:
 * `name` is any free function, `.name` any method, `*::name` either, `Type::name` that type's,
 * and `_::name` any trait's.
 */
export interface Meaning {
  functions: readonly Callable[];
  pattern?: string;
}

interface Namesakes {
  all: Callable[];
  free: Callable[];
  methods: Callable[];
  /** By owner and by trait. Every trait's are also under `_`. */
  byType: Map<string, Callable[]>;
}

/** A few namesakes in scope are variants for different platforms, and all count as called. More are ambiguous. */
export const MAX_VARIANTS = 8;
const NOTHING: Meaning = { functions: [] };
/** Of every family, as one borrows another's: Deno has `mod.ts`. */
const FOLDER_STEMS = FAMILIES.flatMap(({ traits }) => traits.folderStems);

const inUnit = lookUpBy(({ file }: Callable) => file.unit);
export const inModule = lookUpBy(({ file }: Callable): string | undefined => file.module);
const nestedIn = lookUpBy(({ parent }: Callable) => parent);
const withExposure = lookUpBy(({ symbol }: Callable) => symbol.exposure);

export function labelOf(path: string, line: number, name: string): string {
  return `${name} (${path}:${line})`;
}

export function nameIn(pattern: string): string {
  return pattern.replace(/^\.|^.*::/, '');
}

const indexes = new WeakMap<RawTables['symbol_facts'], FunctionIndex>();

/** Four folds in a row ask for the index of the same rows. */
export function indexFunctions(symbols: RawTables['symbol_facts']): FunctionIndex {
  const index = indexes.get(symbols) ?? new FunctionIndex(symbols);
  indexes.set(symbols, index);
  return index;
}

/** A member's functions, and what a name means in each of its files. */
export class FunctionIndex {
  readonly files = new Map<string, SourceFile>();
  readonly byLabel = new Map<string, Callable>();
  private readonly names = new Map(FAMILIES.map((family) => [family, new Map<string, Namesakes>()]));

  constructor(symbols: RawTables['symbol_facts']) {
    for (const { path, language, facts } of symbols) {
      const file = describeFile(path, language);
      this.files.set(path, file);
      for (const symbol of facts) {
        let label = labelOf(path, symbol.line, symbol.name);
        if (this.byLabel.has(label)) label += ` #${file.functions.length}`;
        const parent = symbol.parent === undefined ? undefined : file.functions[symbol.parent];
        const callable = { file, symbol, parent, label };
        file.functions.push(callable);
        this.byLabel.set(label, callable);
        this.list(callable);
      }
    }
  }

  /** Never leaves out a function that the name could mean, as far as the syntax tells. */
  resolve(file: SourceFile, edge: CallEdge): Meaning {
    const { name, scope, via } = edge;
    const namesakes = this.names.get(file.family)?.get(name);
    if (!namesakes) return NOTHING;
    const { all, free, methods, byType } = namesakes;
    const { overridesMethods, qualifier, privacy } = file.family.traits;
    if (via === 'text') return { functions: all, pattern: `*::${name}` };
    if (via === 'name') return resolveBare(file, edge, free);

    const ofType = scope === undefined ? undefined : byType.get(scope);
    if (ofType && !(via === 'member' && overridesMethods)) {
      const near = inUnit(ofType, file.unit).filter(({ symbol }) => symbol.trait !== scope);
      return near.length > 0 && near.length <= MAX_VARIANTS
        ? { functions: near }
        : oneOf(ofType, `${scope}::${name}`, file);
    }
    if (via === 'member') return oneOf(methods, `.${name}`, file);
    if (qualifier === 'module or outside type') {
      if (/^[A-Z]/.test(scope ?? '')) return { functions: byType.get('_') ?? [], pattern: `_::${name}` };
      return oneOf(free, name, file);
    }

    const named = inModule(free, scope);
    if (named.length === 1 || (name === 'default' && named.length <= MAX_VARIANTS))
      return { functions: named };
    if (qualifier === 'module' || named.length > 0) return oneOf(free, name, file);
    // An imported object looks like an imported module.
    const areHidden = privacy === 'unit' && withExposure(all, 'private').length === all.length;
    return areHidden ? NOTHING : oneOf(all, `*::${name}`, file);
  }

  /** The functions behind a `Meaning`'s pattern. */
  matching(family: Family, pattern: string): readonly Callable[] {
    const name = nameIn(pattern);
    const namesakes = this.names.get(family)?.get(name);
    if (!namesakes) return [];
    if (pattern === name) return namesakes.free;
    if (pattern.startsWith('.')) return namesakes.methods;
    if (pattern.startsWith('*')) return namesakes.all;
    return namesakes.byType.get(pattern.slice(0, -name.length - 2)) ?? [];
  }

  private list(callable: Callable): void {
    const { name, alias, kind, owner, trait } = callable.symbol;
    if (alias !== undefined) {
      const aliased = this.namesakes(callable.file.family, alias);
      aliased.all.push(callable);
      aliased.free.push(callable);
    }
    const { all, free, methods, byType } = this.namesakes(callable.file.family, name);
    all.push(callable);
    (kind === 'function' ? free : methods).push(callable);
    for (const type of new Set([owner, trait, trait && '_'])) {
      if (!type) continue;
      const listed = byType.get(type);
      if (listed) listed.push(callable);
      else byType.set(type, [callable]);
    }
  }

  private namesakes(family: Family, name: string): Namesakes {
    const names = this.names.get(family) as Map<string, Namesakes>;
    let namesakes = names.get(name);
    if (!namesakes) names.set(name, (namesakes = { all: [], free: [], methods: [], byType: new Map() }));
    return namesakes;
  }
}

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
    module: isOfFolder || FOLDER_STEMS.includes(stem) ? (folderName ?? stem) : stem,
    unit: isOfFolder ? folder : path,
    family,
    isTest: isTestPath(path),
    functions: [],
  };
}

function resolveBare(file: SourceFile, edge: CallEdge, free: Callable[]): Meaning {
  const near = inUnit(free, file.unit);
  for (let within = file.functions[edge.from]; within; within = within.parent) {
    const nested = nestedIn(near, within);
    if (nested.length > 0) return { functions: nested };
  }
  const outer = nestedIn(near, undefined);
  if (outer.length > MAX_VARIANTS) return oneOf(free, edge.name, file);
  const { unboundName } = file.family.traits;
  if (outer.length > 0 || unboundName === 'nothing') return { functions: outer };
  return oneOf(unboundName === 'nested in the unit' ? near : free, edge.name, file);
}

function oneOf(functions: readonly Callable[], pattern: string, from: SourceFile): Meaning {
  if (functions.length > 1) return { functions, pattern };
  return functions[0]?.file.isTest && !from.isTest ? NOTHING : { functions };
}
