import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import type { Import } from '../../facts/source-facts.ts';
import type { ImportInput, Resolver } from '../base/resolver.ts';
import type { EmitOption } from './emit-options.ts';

const TYPESCRIPT = /\.[mc]?tsx?$/;
const DECLARATIONS = /\.d\.([mc]?ts|\w+\.ts)$/;

/** What a file exports, as far as it takes to tell a type from a value. */
interface Exports {
  types: Set<string>;
  /** By the name that it is exported as: its file, and its name there. */
  passedOn: Map<string, [path: string, name: string][]>;
  /** The files of its `export *`. */
  stars: string[];
}

/** Adds to a resolver which imports TypeScript's compiler drops, although they lack the word `type`. */
export function withErasedImports({ resolve }: Resolver, { imports, manifest_deps }: ImportInput): Resolver {
  const factsOf = new Map(imports.map(({ path, facts }) => [path, facts]));
  const settings = Map.groupBy(
    manifest_deps.filter(({ role }) => role === 'sets'),
    ({ path, name }) => `${name} ${posix.dirname(path)}`,
  );
  const known = new Map<string, Exports>();

  /** By the nearest folder whose configs speak of it. */
  function isSet(option: EmitOption, path: string): boolean {
    const nearest = foldersAbove(path).find((folder) => settings.has(`${option} ${folder}`));
    return settings.get(`${option} ${nearest}`)?.some(({ requirement }) => requirement === 'true') ?? false;
  }

  function exportsOf(path: string): Exports {
    const kept = known.get(path);
    if (kept) return kept;
    const exports: Exports = { types: new Set(), passedOn: new Map(), stars: [] };
    for (const fact of factsOf.get(path) ?? []) {
      if (fact.kind === 'own types') exports.types = new Set(fact.names);
      const targets = fact.passesOn ? resolve(path, fact) : [];
      for (const [as, name] of fact.passesOn ?? []) {
        if (as === '*') exports.stars.push(...targets);
        else
          exports.passedOn.set(
            as,
            targets.map((target) => [target, name]),
          );
      }
    }
    known.set(path, exports);
    return exports;
  }

  function isType(file: string, exported: string): boolean {
    // A map's loop also visits what is added during it, and each key once.
    const places = new Map([[`${exported} ${file}`, [file, exported] as const]]);
    for (const [path, name] of places.values()) {
      const { types, passedOn, stars } = exportsOf(path);
      if (types.has(name)) return true;
      for (const next of passedOn.get(name) ?? stars.map((star) => [star, name] as const))
        places.set(`${next[1]} ${next[0]}`, next);
    }
    return false;
  }

  function isErased(path: string, { erasable, passesOn = [] }: Import, target: string): boolean {
    if (DECLARATIONS.test(path)) return true;
    if (!erasable || isSet('verbatimModuleSyntax', path)) return false;
    // JavaScript keeps an unused import, and a component's template may be what uses it.
    if (erasable.isUnused && !TYPESCRIPT.test(path)) return false;
    const emitted = erasable.inMetadata && isSet('emitDecoratorMetadata', path) ? erasable.inMetadata : [];
    return [...passesOn.map(([, name]) => name), ...emitted].every((name) => isType(target, name));
  }

  return { resolve: (path, fact) => (fact.kind === 'own types' ? [] : resolve(path, fact)), isErased };
}
