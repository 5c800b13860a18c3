import { isDeepStrictEqual } from 'node:util';
import type { Language, OfFile } from '../facts/raw-tables.ts';
import type { Import, ParsedSource } from '../facts/source-facts.ts';
import { FAMILIES, FAMILY_OF } from '../languages/languages.ts';
import type { Database } from '../sqlite/database.ts';
import { type StoredFile, readStoredFiles } from '../warehouse/stored-files.ts';
import { decodeFacts, readFacts, readParseDigests } from '../warehouse/stored-parses.ts';
import type { Comparison } from './compare-files.ts';

// A file that only `#[cfg(test)] mod x;` brings in is test code, and nothing in it says so. It gets a parse of its own,
// with all of it marked. So when another file changes what it is, its facts change, and every lens follows as for an edit.

/** Ends the key of such a parse. */
export const AS_TEST = ':test';

export function isParsedAsTest(file: StoredFile | undefined): boolean {
  return file?.parseKey?.endsWith(AS_TEST) ?? false;
}

/** Its own `mod` declarations stay as written, since they decide what other files are. */
export function markAsTest(parsed: ParsedSource): ParsedSource {
  return {
    ...parsed,
    symbols: parsed.symbols.map((symbol) => ({ ...symbol, isTest: true })),
    imports: parsed.imports.map((fact) => (fact.kind === 'module' ? fact : { ...fact, isTest: true })),
    tokens: { ...parsed.tokens, tests: Uint32Array.of(0, parsed.tokens.hashes.length) },
  };
}

function hasModules(
  file: StoredFile | undefined,
): file is StoredFile & { language: Language; parseKey: string } {
  return !!file?.parseKey && file.language !== null && FAMILY_OF[file.language].findTestModules !== undefined;
}

/** Without their lines. Null for a file that is no module. */
function declarationsOf(db: Database, file: StoredFile | undefined): Import[] | null {
  const parse = hasModules(file) ? readParseDigests(db, file.parseKey) : undefined;
  if (!parse) return null;
  const imports = decodeFacts(readFacts(db, 'imports', parse.id)) as Import[];
  return imports.filter(({ kind }) => kind === 'module').map((fact) => ({ ...fact, line: 0 }));
}

/**
 * The member's files that are parsed as tests and are none, or the other way round, once the compared files have these
 * rows. Most pushes change no module's place, and then nothing else is read.
 */
export function findMisjudged(
  db: Database,
  repo: string,
  { isWhole, stored }: Comparison,
  files: ReadonlyMap<string, StoredFile>,
  sameReaders: boolean,
): StoredFile[] {
  const paths = new Set([...stored.keys(), ...files.keys()]);
  const hasMoved = (path: string): boolean =>
    stored.get(path)?.parseKey !== files.get(path)?.parseKey &&
    !isDeepStrictEqual(declarationsOf(db, stored.get(path)), declarationsOf(db, files.get(path)));
  if (sameReaders && !paths.values().some(hasMoved)) return [];

  const others = isWhole ? [] : readStoredFiles(db, repo).filter(({ path }) => !paths.has(path));
  const modules = [...others, ...files.values()].filter(hasModules);
  return FAMILIES.flatMap((family) => {
    const own = modules.filter(({ language }) => FAMILY_OF[language] === family);
    const declarations = own.map((file): OfFile<Import[]> => ({
      path: file.path,
      language: file.language,
      facts: declarationsOf(db, file) ?? [],
    }));
    const tests = family.findTestModules?.(declarations);
    return own.filter((file) => tests?.has(file.path) !== isParsedAsTest(file));
  });
}
