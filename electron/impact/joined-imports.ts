import { posix } from 'node:path';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { Language } from '../facts/raw-tables.ts';
import type { Import } from '../facts/source-facts.ts';
import { FAMILIES, FAMILY_OF, languageOf } from '../languages/languages.ts';
import { createResolvers } from '../languages/resolve-imports.ts';
import type { Code, FileAddress } from './code.ts';
import type { Link } from './links.ts';

/** Where an imported name leads. */
export interface Origin extends FileAddress {
  /** What that file calls it. */
  name: string;
  /** The file has a function of that name, or methods of a type of that name. */
  isDefined: boolean;
  /** It was looked for there because of an `export *` or the like, and may be in another of them. */
  isByGlob: boolean;
}

/** The last name in what an import names, without a major version, an index file or an ending. */
export function lastNameOf({ specifier }: Import, language: Language): string {
  const isDotted = FAMILY_OF[language].traits.dottedImports;
  const path = isDotted ? specifier : specifier.replace(/(\/index)?(\.\w+|\/v\d+)?$/, '');
  return path.split(isDotted ? '.' : /[/:]/).at(-1) as string;
}

/** What other files can take from the file that holds this import, and what the import's target calls each. */
export function offeredBy(fact: Import, language: Language): [as: string, name: string][] {
  if (!FAMILY_OF[language].traits.passesOnImports) return fact.passesOn ?? [];
  if (fact.kind !== 'static' || fact.within) return [];
  const last = lastNameOf(fact, language);
  return (
    fact.passesOn ??
    (fact.names.length > 0 ? fact.names.map((each) => [each, each]) : [[fact.alias ?? last, last]])
  );
}

/** npm's `"old": "npm:kit"` offers all of a package's entry points under another name too. */
function underAlias(
  maps: readonly ManifestDep[],
  { required: { name, imported }, published }: Link,
): ManifestDep[] {
  if (!imported || published.ecosystem !== 'npm') return [];
  return maps
    .filter(
      (map) => map.role === 'maps' && map.path === published.path && `${map.name}/`.startsWith(`${name}/`),
    )
    .map((map) => ({ ...map, name: imported.as + map.name.slice(name.length) }));
}

/**
 * Several members' imports, resolved as if each member were a folder of one repository, in which each link is a
 * requirement by path. So the languages' own resolvers follow an import into another member, and on through a third.
 */
export class JoinedImports {
  readonly #code: Code;
  readonly #repos: readonly string[];
  readonly #facts: Map<string, readonly Import[]>;
  readonly #byAlias: Map<string | undefined, { path: string; language: Language; fact: Import }[]>;
  readonly #resolverOf: ReturnType<typeof createResolvers>;

  constructor(code: Code, repos: readonly string[], links: readonly Link[]) {
    this.#code = code;
    this.#repos = repos;
    const linkOf = new Map(links.filter(({ to }) => repos.includes(to)).map((link) => [link.required, link]));
    const imports = repos.flatMap((repo) =>
      code.imports(repo).map((file) => ({ ...file, path: this.#join({ repo, path: file.path }) })),
    );
    const manifest_deps = repos.flatMap((repo) => {
      const own = code.manifests(repo);
      const deps = [...own, ...FAMILIES.flatMap(({ sourceMaps }) => sourceMaps?.(own) ?? [])];
      const aliases = links.flatMap((link) =>
        link.to === repo && repos.includes(link.from) ? underAlias(deps, link) : [],
      );
      return [...deps, ...aliases].map((dep) => this.#joinDep(repo, dep, linkOf.get(dep)));
    });
    this.#facts = new Map(imports.map(({ path, facts }) => [path, facts]));
    this.#byAlias = Map.groupBy(
      imports.flatMap(({ facts, ...file }) => facts.flatMap((fact) => (fact.alias ? { ...file, fact } : []))),
      ({ fact }) => fact.alias,
    );
    this.#resolverOf = createResolvers({ imports, manifest_deps });
  }

  importsOf(file: FileAddress): readonly Import[] {
    return this.#facts.get(this.#join(file)) ?? [];
  }

  /** The files that an import of this file means. None for a package of no member. */
  resolve(file: FileAddress, fact: Import): FileAddress[] {
    const { resolve } = this.#resolverOf(languageOf(file.path) as Language);
    return resolve(this.#join(file), fact).map((joined) => ({
      repo: this.#repos[parseInt(joined.slice(1))] as string,
      path: joined.slice(joined.indexOf('/') + 1),
    }));
  }

  /** Follows a name from these files through those that only pass it on. Where it is found defined, that is all. */
  follow(files: readonly FileAddress[], name: string): Origin[] {
    const keyOf = (file: FileAddress, called: string): string => `${called} ${this.#join(file)}`;
    // A map's loop also visits what is added during it.
    const places = new Map(files.map((file) => [keyOf(file, name), { ...file, name, isByGlob: false }]));
    const origins: Origin[] = [];
    for (const place of places.values()) {
      const definedAs = this.#defines(place, place.name)
        ? place.name
        : this.#nameBeforeAlias(place, place.name);
      const isDefined = definedAs !== undefined;
      origins.push({ ...place, name: definedAs ?? place.name, isDefined });
      for (const { fact, taken, isGlob } of isDefined ? [] : this.#passingOn(place, place.name)) {
        for (const file of this.resolve(place, fact))
          if (!places.has(keyOf(file, taken)))
            places.set(keyOf(file, taken), { ...file, name: taken, isByGlob: place.isByGlob || isGlob });
      }
    }
    const defined = origins.filter(({ isDefined }) => isDefined);
    return defined.length > 0 ? defined : origins;
  }

  #defines({ repo, path }: FileAddress, called: string): boolean {
    const functions = this.#code.calls(repo).index.files.get(path)?.functions ?? [];
    return functions.some(
      ({ symbol: { kind, name, alias, owner, parent } }) =>
        parent === undefined && [kind === 'function' && name, alias, owner].includes(called),
    );
  }

  /** Rust's resolver goes through `pub use a::f as g` to the file of `f`, and does not say that the name changed. */
  #nameBeforeAlias(file: FileAddress, alias: string): string | undefined {
    const joined = this.#join(file);
    return this.#byAlias
      .get(alias)
      ?.filter(({ path, language, fact }) => this.#resolverOf(language).resolve(path, fact).includes(joined))
      .map(({ fact, language }) => lastNameOf(fact, language))
      .find((name) => this.#defines(file, name));
  }

  /** The imports by which a file offers a name: those that name it or, if there are none, its globs. */
  #passingOn(file: FileAddress, name: string): { fact: Import; taken: string; isGlob: boolean }[] {
    const language = languageOf(file.path) as Language;
    const ways = this.importsOf(file).flatMap((fact) =>
      offeredBy(fact, language)
        .filter(([as]) => as === name || as === '*')
        .map(([as, taken]) => ({
          fact: taking(fact, taken),
          taken: as === '*' ? name : taken,
          isGlob: as === '*',
        })),
    );
    return ways.every(({ isGlob }) => isGlob) ? ways : ways.filter(({ isGlob }) => !isGlob);
  }

  /** Under a folder that no import can name. */
  #join({ repo, path }: FileAddress): string {
    return posix.join(`#${this.#repos.indexOf(repo)}`, path);
  }

  #joinDep(repo: string, dep: ManifestDep, link: Link | undefined): ManifestDep {
    const joined = { ...dep, path: this.#join({ repo, path: dep.path }) };
    if (dep.role === 'maps') joined.requirement = this.#join({ repo, path: dep.requirement });
    const { as = dep.name, from } = dep.imported ?? {};
    if (!link) return from ? { ...joined, imported: { as, from: this.#join({ repo, path: from }) } } : joined;
    const { to, published } = link;
    const root = this.#code
      .manifests(to)
      .find(({ role, path }) => role === 'maps' && path === published.path);
    const isRenamed = as !== dep.name.replaceAll('-', '_');
    const imported = {
      as: isRenamed ? as : (root?.name ?? as),
      from: this.#join({ repo: to, path: root?.requirement ?? posix.dirname(published.path) }),
    };
    return { ...joined, imported };
  }
}

/** The import, cut down to one of the names that it takes: in Python each may be a module of its own. */
export function taking(fact: Import, name: string): Import {
  return fact.names.includes(name) ? { ...fact, names: [name] } : fact;
}
