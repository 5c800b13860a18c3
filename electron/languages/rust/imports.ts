import { posix } from 'node:path';
import type { Import } from '../../facts/source-facts.ts';
import { type ImportInput, type Resolver, importsByPackage } from '../base/resolver.ts';
import { STANDARD_CRATES } from './use.ts';

/** How long a chain of re-exports one import is followed through. It bounds the stack. */
const MAX_HOPS = 500;
/** How many globs are tried for one import. Generated bindings have a few thousand in one module. */
const MAX_GLOBS = 20_000;
/** How many modules above it a module knows of. */
const MAX_DEPTH = 100;

/** A file's own module, or one written inline in it. */
interface Module {
  path: string;
  parent?: Module;
  /** Several under one name when `cfg` chooses among them. */
  children: Map<string, Module[]>;
  /** The path that each `use` binds to a name here. */
  uses: Map<string, string>;
  globs: string[];
}

/** Where a path leads: to a module itself, or to an item that the module defines. */
interface Place {
  module: Module;
  isItem: boolean;
}

function newModule(path: string, parent?: Module): Module {
  return { path, parent, children: new Map(), uses: new Map(), globs: [] };
}

/** The module, then those above it. */
function lineageOf(module: Module): Module[] {
  const lineage = [module];
  for (let above = module.parent; above && lineage.length <= MAX_DEPTH; above = above.parent)
    lineage.push(above);
  return lineage;
}

function isAtOrAbove(ancestor: Module, module: Module): boolean {
  return lineageOf(module).includes(ancestor);
}

/** Variants under `cfg` often lead to one place, and would multiply at every step of a path. */
function distinct(places: Place[]): Place[] {
  return places.filter(
    ({ module, isItem }, index) =>
      index === places.findIndex((other) => other.module === module && other.isItem === isItem),
  );
}

/** The module that holds an import. Inline modules are made as they are met. */
function scopeOf(file: Module, { within = [] }: Import): Module {
  return within.reduce((outer, name) => {
    const inner =
      outer.children.get(name)?.find(({ path }) => path === file.path) ?? newModule(file.path, outer);
    outer.children.set(name, [inner]);
    return inner;
  }, file);
}

/** The files that `mod x;` may mean. Only a crate's root and a mod.rs keep their children beside them. */
function candidatesOf(path: string, { specifier, within = [], file }: Import): string[] {
  const beside = posix.dirname(path);
  if (file !== undefined && within.length === 0) return [posix.join(beside, file)];
  const dirs = /(^|\/)(mod|lib|main)\.rs$/.test(path) ? [beside] : [path.replace(/\.rs$/, ''), beside];
  const names = file === undefined ? [`${specifier}.rs`, `${specifier}/mod.rs`] : [file];
  return dirs.flatMap((dir) => names.map((name) => posix.join(dir, ...within, name)));
}

/** The member's module trees, grown from the `mod` declarations. A file that none declares is the root of a crate. */
export function rustResolver({ imports, manifest_deps }: ImportInput): Resolver {
  const files = new Map(imports.map(({ path }) => [path, newModule(path)]));
  const declaredBy = (path: string, fact: Import): Module | undefined =>
    candidatesOf(path, fact)
      .map((candidate) => files.get(candidate))
      .find(Boolean);

  for (const { path, facts } of imports) {
    for (const fact of facts) {
      const scope = scopeOf(files.get(path) as Module, fact);
      const { specifier } = fact;
      if (fact.kind === 'module') {
        const child = declaredBy(path, fact);
        if (!child || isAtOrAbove(child, scope)) continue;
        child.parent ??= scope;
        scope.children.set(specifier, [...(scope.children.get(specifier) ?? []), child]);
      } else if (fact.kind === 'static') {
        if (fact.names.includes('*')) scope.globs.push(specifier);
        else scope.uses.set(fact.alias ?? specifier.slice(specifier.lastIndexOf(':') + 1), specifier);
      }
    }
  }

  const crates = new Map(
    manifest_deps
      .filter(({ ecosystem, role }) => ecosystem === 'cargo' && role === 'maps')
      .map(({ name, requirement }) => [name, files.get(requirement)]),
  );
  const importedIn = importsByPackage(manifest_deps, 'cargo');
  const known = new Map<Module, Map<string, Place[] | undefined>>();
  let hops = 0;
  let globsLeft = 0;

  /** What `name` means in a module: undefined if no `mod` or `use` binds it, empty if it comes from outside. */
  function lookUp(module: Module, name: string): Place[] | undefined {
    const children = module.children.get(name);
    if (children) return children.map((child) => ({ module: child, isItem: false }));
    const answers = known.get(module) ?? new Map<string, Place[] | undefined>();
    if (answers.has(name)) return answers.get(name);
    const bound = module.uses.get(name);
    if ((bound === undefined && module.globs.length === 0) || hops === MAX_HOPS) return undefined;
    // Marked first, so that imports which lead back here end.
    known.set(module, answers.set(name, undefined));
    hops += 1;
    const places = bound === undefined ? lookUpInGlobs(module, name) : walk(module, bound);
    hops -= 1;
    answers.set(name, places);
    return places;
  }

  function lookUpInGlobs(module: Module, name: string): Place[] | undefined {
    for (const glob of module.globs) {
      if (--globsLeft < 0) break;
      for (const place of walk(module, glob)) {
        const places = place.isItem ? undefined : lookUp(place.module, name);
        if (places) return places;
      }
    }
    return undefined;
  }

  function step(place: Place, name: string): Place[] {
    const { module, isItem } = place;
    if (isItem || name === 'self') return [place];
    if (name === 'super') return module.parent ? [{ module: module.parent, isItem }] : [];
    return lookUp(module, name) ?? [{ module, isItem: true }];
  }

  function start(scope: Module, name: string): Place[] {
    if (name === 'self' || name === 'super') return step({ module: scope, isItem: false }, name);
    if (name === 'crate' || name === '$crate')
      return lineageOf(scope).flatMap((module) => (module.parent ? [] : { module, isItem: false }));
    if (STANDARD_CRATES.includes(name)) return [];
    const from = importedIn(scope.path).get(name);
    const crate = from === undefined ? crates.get(name) : files.get(from ?? '');
    return lookUp(scope, name) ?? (crate ? [{ module: crate, isItem: false }] : []);
  }

  function walk(scope: Module, specifier: string): Place[] {
    const [first = '', ...rest] = specifier.replace(/^::/, '').split('::');
    let places = start(scope, first);
    for (const name of rest) places = distinct(places.flatMap((place) => step(place, name)));
    return places;
  }

  return {
    resolve(path, fact) {
      const file = files.get(path) as Module;
      globsLeft = MAX_GLOBS;
      if (fact.kind !== 'module')
        return walk(scopeOf(file, fact), fact.specifier).map(({ module }) => module.path);
      const child = declaredBy(path, fact);
      return child ? [child.path] : [];
    },
    isNested(path, other) {
      const [a, b] = [files.get(path), files.get(other)];
      return a !== undefined && b !== undefined && (isAtOrAbove(a, b) || isAtOrAbove(b, a));
    },
  };
}
