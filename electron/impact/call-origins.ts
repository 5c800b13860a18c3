import type { Language } from '../facts/raw-tables.ts';
import type { CallEdge, Import } from '../facts/source-facts.ts';
import { FAMILY_OF, languageOf } from '../languages/languages.ts';
import type { FileAddress } from './code.ts';
import { type JoinedImports, type Origin, lastNameOf, taking } from './joined-imports.ts';

/** Whether a file is the module of this name, or lies in it. */
export function isInModule(path: string, module: string | undefined): boolean {
  return path
    .replaceAll('-', '_')
    .split(/[/.]/)
    .includes(module ?? '');
}

/** Where a call's function comes from, or else the type or the object that it is called on. */
export interface Origins {
  of: 'function' | 'scope';
  /** None for a package of no member. */
  places: Origin[];
  /** Another import ends in the same name, and leads elsewhere. Facts do not keep what the file calls each. */
  isContested: boolean;
}

/** What the file's imports say of one of its calls. Undefined if none tells. */
export function originsOf(joined: JoinedImports, file: FileAddress, edge: CallEdge): Origins | undefined {
  const { name, scope, via, root, line } = edge;
  const language = languageOf(file.path) as Language;
  // A Go type is not followed into its package.
  const isOfPackage = root !== undefined && FAMILY_OF[language].traits.qualifier === 'module';
  if (via === 'member' && (scope === undefined || isOfPackage)) return undefined;
  const all = joined.importsOf(file);
  const resolve = (facts: Import[]): FileAddress[] => facts.flatMap((fact) => joined.resolve(file, fact));
  const follow = (facts: Import[], of: Origins['of']): Origins => {
    const each = facts.map((fact) =>
      joined.follow(resolve([fact]), of === 'scope' ? (scope as string) : name),
    );
    const ends = new Set(each.map((places) => places.map(({ repo, path }) => `${repo} ${path}`).join()));
    return { of, places: each.flat(), isContested: ends.size > 1 };
  };
  const takers = (word: string): Import[] =>
    all
      .filter(({ kind, specifier }) => kind !== 'own types' && (!root || specifier.startsWith(`${root}::`)))
      .filter((fact) => fact.names.includes(word) || lastNameOf(fact, language) === word)
      .map((fact) => taking(fact, word));
  const isOfType = via === 'member' || /^\p{Lu}/u.test(scope ?? '');
  const sought = isOfType ? 'scope' : 'function';

  if (scope !== undefined) {
    // The extractor gives a name that was imported by itself the scope of its module.
    const isFolder = FAMILY_OF[language].traits.folderStems.includes(scope);
    const byName = (via === 'path' ? takers(name) : []).filter(
      ({ specifier }) => isFolder || specifier.split(/[/.:]/).includes(scope),
    );
    if (byName.length > 0) return follow(byName, 'function');

    const byScope = takers(scope);
    // `from flask import request` takes an object, whose methods are not the module's functions.
    const isObject =
      byScope.some(({ names }) => names.includes(scope)) &&
      !resolve(byScope).some(({ path }) => isInModule(path, scope));
    if (byScope.length > 0) return follow(byScope, isObject ? 'scope' : sought);
  }

  if (root !== undefined) {
    // A path written in full. Only its first and its last two names are known.
    const specifier = [...new Set([root, scope, !isOfType && name])].filter(Boolean).join('::');
    return follow([{ specifier, line, kind: 'static', names: [] }], sought);
  }
  if (via !== 'name' && !isOfType) return undefined;
  const offering = all.filter(
    (fact) => fact.names.includes('*') && follow([fact], sought).places.some(({ isDefined }) => isDefined),
  );
  return offering.length > 0 ? follow(offering, sought) : undefined;
}
