import type { CallEdge } from '../../facts/source-facts.ts';
import { type Callable, type Meaning, type SourceFile, isOffered } from './function-index.ts';
import type { Calls } from './resolve-calls.ts';

/** A call that may mean one of the member's own functions. */
export interface CallSite {
  file: SourceFile;
  edge: CallEdge;
  from: Callable | undefined;
  meaning: Meaning;
}

/** Without the names in strings and macros' definitions. */
export function callSitesOf({ byPath }: Calls): CallSite[] {
  return [...byPath.values()].flatMap(({ file, edges, meanings }) =>
    edges.flatMap((edge, at) => {
      const meaning = meanings[at] as Meaning;
      if (edge.via === 'text' || meaning.functions.length === 0) return [];
      return { file, edge, from: file.functions[edge.from], meaning };
    }),
  );
}

/** Whether one of the functions of its meaning is open to the call. */
export function mayMean({ file, meaning }: Pick<CallSite, 'file' | 'meaning'>, callable: Callable): boolean {
  return meaning.pattern === undefined || isOffered(file, callable);
}
