import { type RowOf, defineFeed } from '../facts/define-fold.ts';
import { createResolvers } from '../languages/resolve-imports.ts';

const columns = { path: 'path', line: 'line', target: 'path', kind: 'text' } as const;

export const importGraph = defineFeed({
  name: 'import_graph',
  version: 2,
  question: "Which of the member's files does each file import?",
  howToRead:
    'A row is the first import of its kind between two files: static, type, deferred or, in Rust, test and nested (between a module and its own ancestor).',
  inputs: ['imports', 'manifest_deps'],
  columns,
  fold(input) {
    const resolverOf = createResolvers(input);
    const rows: RowOf<typeof columns>[] = [];
    for (const file of input.imports) {
      const { path } = file;
      const { resolve, isNested } = resolverOf(file.language);
      const listed = new Set<string>();
      for (const fact of file.facts) {
        for (const target of resolve(path, fact)) {
          const written = fact.isTest ? 'test' : fact.kind;
          const kind = fact.kind === 'module' || isNested?.(path, target) ? 'nested' : written;
          if (target === path || listed.has(`${kind} ${target}`)) continue;
          listed.add(`${kind} ${target}`);
          rows.push({ path, line: fact.line, target, kind });
        }
      }
    }
    return { rows, whyEmpty: 'No file of this member imports another of its files.' };
  },
});
