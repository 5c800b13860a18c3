import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import type { ImportInput, Resolver } from '../base/resolver.ts';

const MAX_SEGMENTS = 40;

interface Source {
  package: string;
  /** The types that it names with no import of their own. */
  simpleNames: Set<string>;
}

/** A type is found by the package that its file declares, wherever the file lies. */
export function javaResolver({ imports }: ImportInput): Resolver {
  const sources = new Map<string, Source>();
  /** By package and type, the files that declare it. */
  const packages = new Map<string, Map<string, string[]>>();
  for (const { path, facts } of imports) {
    const { specifier = '', names = [] } = facts.find(({ kind }) => kind === 'own types') ?? {};
    // Files without a package are loose programs, which see their own folder only.
    const name = specifier || `/${posix.dirname(path)}`;
    const simpleNames = new Set(facts.flatMap((fact) => (fact.kind === 'type' ? fact.specifier : [])));
    sources.set(path, { package: name, simpleNames });
    const types = packages.get(name) ?? new Map<string, string[]>();
    packages.set(name, types);
    for (const type of names) if (!types.get(type)?.push(path)) types.set(type, [path]);
  }

  /** Several modules may declare one type. Then it is the one nearest to the importer, if there is one such. */
  function find(path: string, inPackage: string, type: string): string[] | undefined {
    const files = packages.get(inPackage)?.get(type);
    if (!files || files.length === 1) return files;
    for (const folder of foldersAbove(path)) {
      const near = files.filter((file) => folder === '.' || file.startsWith(`${folder}/`));
      if (near.length > 0) return near.length === 1 ? near : [];
    }
    return [];
  }

  /** What follows the type is a nested type or a static member. */
  function findQualified(path: string, name: string): string[] | undefined {
    const segments = name.split('.', MAX_SEGMENTS);
    for (let at = 1; at < segments.length; at++) {
      const files = find(path, segments.slice(0, at).join('.'), segments[at] ?? '');
      if (files) return files;
    }
    return undefined;
  }

  const resolve: Resolver['resolve'] = (path, { specifier, kind, names }) => {
    const source = sources.get(path);
    if (!source || kind === 'own types') return [];
    if (kind === 'type') return find(path, source.package, specifier) ?? [];
    const types = names.includes('*') ? packages.get(specifier) : undefined;
    if (!types) return findQualified(path, specifier) ?? [];
    // A wildcard brings the types that the file names, unless its own package has them.
    const hiding = packages.get(source.package);
    return [...source.simpleNames.intersection(types)]
      .filter((type) => specifier === source.package || !hiding?.has(type))
      .flatMap((type) => find(path, specifier, type) ?? []);
  };
  return { resolve };
}
