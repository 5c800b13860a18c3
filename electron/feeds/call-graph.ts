import { type RowOf, byPath, defineFeed, type Earlier } from '../facts/define-fold.ts';
import type { Callable, Meaning, SourceFile } from './calls/function-index.ts';
import { type Calls, type FileCalls, resolveCalls } from './calls/resolve-calls.ts';
import { memoize } from './memoize.ts';

const columns = {
  path: 'path',
  function: 'text?',
  line: 'line?',
  calls: 'list',
  ambiguous: 'list',
} as const;

export type CallGraphRow = RowOf<typeof columns>;

interface Memory {
  calls: Calls;
  byFile: ReadonlyMap<string, CallGraphRow[]>;
}

export const callGraph = defineFeed({
  name: 'call_graph',
  version: 4,
  question: "Which of the member's functions does each function call or refer to?",
  howToRead:
    'A row is a function, or with no name the top level of a file. Only certain calls are listed as calls. A guess, such as any method on a value of unknown type, is ambiguous: .name for a method, Type::name where the type is known.',
  inputs: ['symbol_facts', 'call_edges'],
  columns,
  key: byPath,
  fold(input, _, { memory }: Earlier<CallGraphRow, Memory>) {
    const calls = resolveCalls(input, memory?.calls);
    const byFile = new Map<string, CallGraphRow[]>();
    for (const [path, own] of calls.byPath) {
      const kept = readsTheSame(own, memory?.calls.byPath.get(path)) ? memory?.byFile.get(path) : undefined;
      byFile.set(path, kept ?? rowsOf(own));
    }
    const whyEmpty = 'No code of this member names one of its functions.';
    return { rows: [...byFile.values()].flat(), whyEmpty, memory: { calls, byFile } };
  },
});

const labelsIn = memoize(({ path, functions }: SourceFile): string[] => {
  const labels = new Set<string>();
  for (const { symbol, place } of functions) {
    const label = `${symbol.name} (${path}:${symbol.line})`;
    labels.add(labels.has(label) ? `${label} #${place}` : label);
  }
  return [...labels];
});

/** How a row names a function that it calls. */
export function labelOf({ file, place }: Callable): string {
  return labelsIn(file)[place] as string;
}

/** A common name such as `new` is redefined by many pushes, and stays as ambiguous as it was. */
function readsTheSame(now: FileCalls, before: FileCalls | undefined): boolean {
  if (now === before) return true;
  const isSame = (a: Meaning, b: Meaning): boolean =>
    a.pattern === b.pattern &&
    (a.pattern !== undefined ||
      (a.functions.length === b.functions.length &&
        a.functions.every((each, at) => labelOf(each) === labelOf(b.functions[at] as Callable))));
  return (
    now.file === before?.file &&
    now.edges === before.edges &&
    now.meanings.every(
      (meaning, at) => meaning === before.meanings[at] || isSame(meaning, before.meanings[at] as Meaning),
    )
  );
}

function rowsOf({ file, edges, meanings }: FileCalls): CallGraphRow[] {
  const callers: ({ calls: Set<string>; ambiguous: Set<string> } | undefined)[] = [];
  const namedBy = (from: number): { calls: Set<string>; ambiguous: Set<string> } =>
    (callers[from + 1] ??= { calls: new Set(), ambiguous: new Set() });

  edges.forEach(({ from }, at) => {
    const { functions, pattern } = meanings[at] as Meaning;
    if (pattern !== undefined) namedBy(from).ambiguous.add(pattern);
    else for (const each of functions) namedBy(from).calls.add(labelOf(each));
  });
  for (const each of file.functions)
    if (isHandedOn(each)) namedBy(each.symbol.parent ?? -1).calls.add(labelOf(each));

  return callers.flatMap((named, place) => {
    const symbol = file.functions[place - 1]?.symbol;
    if (!named) return [];
    const { calls, ambiguous } = named;
    return {
      path: file.path,
      function: symbol?.name ?? null,
      line: symbol?.line ?? null,
      calls: [...calls],
      ambiguous: [...ambiguous],
    };
  });
}

/** Writing a callback, or a decorated function inside another, is the only reference that it gets. */
function isHandedOn({ symbol }: Callable): boolean {
  return symbol.kind === 'value' || (symbol.parent !== undefined && symbol.exposure !== 'private');
}
