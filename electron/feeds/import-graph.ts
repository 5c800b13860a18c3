import { isDeepStrictEqual } from 'node:util';
import { type RowOf, byPath, defineFeed, type Earlier } from '../facts/define-fold.ts';
import type { Import } from '../facts/source-facts.ts';
import type { ImportInput } from '../languages/base/resolver.ts';
import { createResolvers } from '../languages/resolve-imports.ts';

const columns = { path: 'path', line: 'line', target: 'path', kind: 'text' } as const;

type Row = RowOf<typeof columns>;

/** A row, with its import's place in the file where the row has its line. */
type Edge = Omit<Row, 'line'> & { place: number };

interface Memory {
  input: ImportInput;
  /** Both have an entry for each file. */
  edges: Edge[][];
  rows: Row[][];
}

export const importGraph = defineFeed({
  name: 'import_graph',
  version: 4,
  question: "Which of the member's files does each file import?",
  howToRead:
    'A row is the first import of its kind between two files: static, type, deferred or, in Rust, test and nested (between a module and its own ancestor).',
  inputs: ['imports', 'manifest_deps'],
  columns,
  key: byPath,
  fold(input, _, { memory }: Earlier<Row, Memory>) {
    const kept = memory && hasOnlyMovedLines(memory.input, input) ? memory : undefined;
    const edges = kept?.edges ?? findEdges(input);
    const rows = input.imports.map((file, at) =>
      kept?.input.imports[at] === file
        ? (kept.rows[at] as Row[])
        : (edges[at] as Edge[]).map(({ place, ...edge }) => ({
            ...edge,
            line: (file.facts[place] as Import).line,
          })),
    );
    const whyEmpty = 'No file of this member imports another of its files.';
    return { rows: rows.flat(), whyEmpty, memory: { input, edges, rows } };
  },
});

/** Most edits do no more to a file's imports. Any other change may alter what a path means in every file. */
export function hasOnlyMovedLines(before: ImportInput, now: ImportInput): boolean {
  const withoutLines = (facts: readonly Import[]): Import[] => facts.map((fact) => ({ ...fact, line: 0 }));
  return (
    before.manifest_deps === now.manifest_deps &&
    before.imports.length === now.imports.length &&
    now.imports.every((file, at) => {
      const was = before.imports[at];
      return (
        was === file ||
        (was?.path === file.path && isDeepStrictEqual(withoutLines(was.facts), withoutLines(file.facts)))
      );
    })
  );
}

function findEdges(input: ImportInput): Edge[][] {
  const resolverOf = createResolvers(input);
  return input.imports.map(({ path, language, facts }) => {
    const { resolve, isErased, isNested } = resolverOf(language);
    const edges = new Map<string, Edge>();
    facts.forEach((fact, place) => {
      for (const target of resolve(path, fact)) {
        const written = fact.isTest ? 'test' : isErased?.(path, fact, target) ? 'type' : fact.kind;
        const kind = fact.kind === 'module' || isNested?.(path, target) ? 'nested' : written;
        if (target !== path && !edges.has(`${kind} ${target}`))
          edges.set(`${kind} ${target}`, { path, target, kind, place });
      }
    });
    return [...edges.values()];
  });
}
