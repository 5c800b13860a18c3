import { problemOf } from '../facts/parse-problem.ts';
import type { RawTables } from '../facts/raw-tables.ts';
import { extract } from './extract.ts';
import { languageOf } from './languages.ts';

export type SourceTables = Pick<
  RawTables,
  'files' | 'symbol_facts' | 'call_edges' | 'imports' | 'manifest_deps'
>;

/** The raw tables of a head that holds these files. */
export async function tablesOf(sources: Record<string, string>): Promise<SourceTables> {
  const parsed = await Promise.all(
    Object.keys(sources)
      .sort()
      .map(async (path) => {
        const language = languageOf(path)!;
        return { path, language, source: await extract(language, sources[path]!) };
      }),
  );
  return {
    manifest_deps: [],
    files: parsed.map(({ path, language, source }) => ({
      path,
      language,
      blob: path,
      bytes: null,
      lines: null,
      skipped: null,
      problem: problemOf(source),
    })),
    symbol_facts: parsed.map(({ source, ...file }) => ({ ...file, facts: source.symbols })),
    call_edges: parsed.map(({ source, ...file }) => ({ ...file, facts: source.calls })),
    imports: parsed.map(({ source, ...file }) => ({ ...file, facts: source.imports })),
  };
}
