import type { Language, OfFile } from '../facts/raw-tables.ts';
import type { Import } from '../facts/source-facts.ts';
import type { ImportInput, Resolver } from './base/resolver.ts';
import { goResolver } from './go/imports.ts';
import { javascriptResolver } from './javascript/imports.ts';
import { pythonResolver } from './python/imports.ts';
import { rustModules } from './rust/imports.ts';

export interface ImportResolver {
  resolve(file: OfFile<unknown>, fact: Import): string[];
  /** Whether one is a Rust module and the other its ancestor. */
  isNested(path: string, other: string): boolean;
}

export function createImportResolver(input: ImportInput): ImportResolver {
  const only = (...languages: Language[]): ImportInput => ({
    imports: input.imports.filter(({ language }) => languages.includes(language)),
    manifest_deps: input.manifest_deps,
  });
  const rust = rustModules(only('rust'));
  const javascript = javascriptResolver(only('javascript', 'typescript', 'tsx'));
  const resolvers: Record<Language, Resolver> = {
    rust: rust.resolve,
    javascript,
    typescript: javascript,
    tsx: javascript,
    python: pythonResolver(only('python')),
    go: goResolver(only('go')),
  };
  return { resolve: (file, fact) => resolvers[file.language](file.path, fact), isNested: rust.isNested };
}
