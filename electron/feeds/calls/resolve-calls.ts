import type { RawTables } from '../../facts/raw-tables.ts';
import type { CallEdge } from '../../facts/source-facts.ts';
import { type FunctionIndex, type Meaning, type SourceFile, indexFunctions } from './function-index.ts';

/** What each call of one file means. It stays the same object until one of them means something else. */
export interface FileCalls {
  file: SourceFile;
  edges: readonly CallEdge[];
  meanings: readonly Meaning[];
}

export interface Calls {
  index: FunctionIndex;
  /** In order of path. */
  byPath: ReadonlyMap<string, FileCalls>;
}

const latest = new WeakMap<RawTables['call_edges'], Calls>();

/** With the member's `earlier` calls, only those in changed files and those of a redefined name are resolved again. */
export function resolveCalls(
  { symbol_facts, call_edges }: Pick<RawTables, 'symbol_facts' | 'call_edges'>,
  earlier?: Calls,
): Calls {
  const index = indexFunctions(symbol_facts, earlier?.index);
  const known = latest.get(call_edges);
  if (known?.index === index) return known;

  const redefined = earlier ? index.namesChangedSince(earlier.index) : new Set<string>();
  const byPath = new Map<string, FileCalls>();
  for (const { path, facts: edges } of call_edges) {
    const file = index.files.get(path);
    if (!file) continue;
    const before = earlier?.byPath.get(path);
    const kept = before?.file === file && before.edges === edges ? before : undefined;
    if (kept && !edges.some(({ name }) => redefined.has(name))) {
      byPath.set(path, kept);
      continue;
    }
    const meanings = edges.map(
      (edge, at) => (redefined.has(edge.name) ? undefined : kept?.meanings[at]) ?? index.resolve(file, edge),
    );
    byPath.set(path, { file, edges, meanings });
  }
  const calls = { index, byPath };
  latest.set(call_edges, calls);
  return calls;
}
