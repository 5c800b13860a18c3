import { type RowOf, defineFeed } from '../facts/define-fold.ts';
import { type Callable, indexFunctions } from './calls/function-index.ts';

const columns = {
  path: 'path',
  function: 'text?',
  line: 'line?',
  calls: 'list',
  ambiguous: 'list',
} as const;

export type CallGraphRow = RowOf<typeof columns>;

export const callGraph = defineFeed({
  name: 'call_graph',
  version: 2,
  question: "Which of the member's functions does each function call or refer to?",
  howToRead:
    'A row is a function, or with no name the top level of a file. A name that scope does not tie to one function is listed as ambiguous: .name for a method, Type::name where the type is known.',
  inputs: ['symbol_facts', 'call_edges'],
  columns,
  fold(input) {
    const index = indexFunctions(input.symbol_facts);
    const rows: CallGraphRow[] = [];
    for (const { path, facts } of input.call_edges) {
      const file = index.files.get(path);
      if (!file) continue;
      const callers: ({ calls: Set<string>; ambiguous: Set<string> } | undefined)[] = [];
      const namedBy = (from: number): { calls: Set<string>; ambiguous: Set<string> } =>
        (callers[from + 1] ??= { calls: new Set(), ambiguous: new Set() });

      for (const edge of facts) {
        const { functions, pattern } = index.resolve(file, edge);
        if (pattern !== undefined) namedBy(edge.from).ambiguous.add(pattern);
        else for (const { label } of functions) namedBy(edge.from).calls.add(label);
      }
      for (const each of file.functions)
        if (isHandedOn(each)) namedBy(each.symbol.parent ?? -1).calls.add(each.label);

      callers.forEach((named, place) => {
        const symbol = file.functions[place - 1]?.symbol;
        if (!named) return;
        rows.push({
          path,
          function: symbol?.name ?? null,
          line: symbol?.line ?? null,
          calls: [...named.calls],
          ambiguous: [...named.ambiguous],
        });
      });
    }
    return { rows, whyEmpty: 'No code of this member names one of its functions.' };
  },
});

/** Writing a callback, or a decorated function inside another, is the only reference that it gets. */
function isHandedOn({ symbol }: Callable): boolean {
  return symbol.kind === 'value' || (symbol.parent !== undefined && symbol.exposure !== 'private');
}
