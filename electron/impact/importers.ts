import type { Language } from '../facts/raw-tables.ts';
import type { Import } from '../facts/source-facts.ts';
import { isInModule } from './call-origins.ts';
import type { Code, FileAddress } from './code.ts';
import { JoinedImports, type Origin, lastNameOf, taking } from './joined-imports.ts';
import { type Link, followLinks } from './links.ts';

export interface FoundImport extends FileAddress {
  fact: Import;
  /** The imported file. */
  target: string;
  certain: boolean;
}

/** The imports that lead to these files of a member, if only through a file that passes their names on. */
export function findImporters(
  code: Code,
  links: readonly Link[],
  repo: string,
  paths: ReadonlySet<string>,
): FoundImport[] {
  const repos = [...followLinks(links, [repo], 'dependants')];
  const joined = new JoinedImports(code, repos, links);
  const isSought = (file: FileAddress): boolean => file.repo === repo && paths.has(file.path);

  const byModule = new Map(
    [...code.calls(repo).index.files.values()].flatMap(({ module, path }) =>
      paths.has(path) ? [[module, path]] : [],
    ),
  );

  /** A macro may hide the modules of a crate: the import then ends above the last module that it names. */
  function byName(fact: Import, end: Origin): string | undefined {
    const [last = '', parent] = fact.specifier.split('::').slice(1).reverse();
    const module = byModule.has(last) ? last : parent;
    const isCutShort = end.repo === repo && !end.isDefined && !isInModule(end.path, module);
    return isCutShort ? byModule.get(module ?? '') : undefined;
  }

  function judge(file: FileAddress, fact: Import, language: Language): FoundImport[] {
    const found = (target: string, certain: boolean): FoundImport[] => [{ ...file, fact, target, certain }];
    const direct = joined.resolve(file, fact).find(isSought);
    if (direct) return found(direct.path, true);
    const names = fact.names.length > 0 ? fact.names : [lastNameOf(fact, language)];
    return names
      .filter((name) => name !== '*')
      .flatMap((name) => joined.follow(joined.resolve(file, taking(fact, name)), name))
      .flatMap((end) => {
        if (isSought(end)) return found(end.path, end.isDefined || !end.isByGlob);
        const named = file.repo === repo ? undefined : byName(fact, end);
        return named === undefined ? [] : found(named, false);
      });
  }

  return repos.flatMap((other) =>
    code.imports(other).flatMap(({ path, language, facts }) => {
      const file = { repo: other, path };
      return isSought(file) ? [] : facts.flatMap((fact) => judge(file, fact, language));
    }),
  );
}
