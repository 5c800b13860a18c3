import type { Language } from '../facts/raw-tables.ts';
import type { Import } from '../facts/source-facts.ts';
import type { Code, FileAddress } from './code.ts';
import { JoinedImports, lastNameOf, taking } from './joined-imports.ts';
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

  function judge(file: FileAddress, fact: Import, language: Language): FoundImport[] {
    const direct = joined.resolve(file, fact).find(isSought);
    if (direct) return [{ ...file, fact, target: direct.path, certain: true }];
    const names = fact.names.length > 0 ? fact.names : [lastNameOf(fact, language)];
    return names
      .filter((name) => name !== '*')
      .flatMap((name) => joined.follow(joined.resolve(file, taking(fact, name)), name))
      .filter(isSought)
      .map(({ path, isDefined, isByGlob }) => ({
        ...file,
        fact,
        target: path,
        certain: isDefined || !isByGlob,
      }));
  }

  return repos.flatMap((other) =>
    code.imports(other).flatMap(({ path, language, facts }) => {
      const file = { repo: other, path };
      return isSought(file) ? [] : facts.flatMap((fact) => judge(file, fact, language));
    }),
  );
}
