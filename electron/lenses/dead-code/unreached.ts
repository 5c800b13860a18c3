import type { RawTables } from '../../facts/raw-tables.ts';
import type { CallEdge } from '../../facts/source-facts.ts';
import {
  type Callable,
  type FunctionIndex,
  type SourceFile,
  inUnit,
} from '../../feeds/calls/function-index.ts';
import { canSee } from '../../feeds/calls/visibility.ts';
import { memoize } from '../../feeds/memoize.ts';

type Mention = [SourceFile, CallEdge];

const aliasesIn = memoize((edges: readonly CallEdge[]) =>
  edges.filter(({ via }) => via === 'alias').map(({ scope }) => scope),
);

/**
 * Those of the `suspects` that no chain of mentions leads to from other code. All other code counts as alive, but for
 * what is written inside a suspect.
 */
export function findUnreached(
  index: FunctionIndex,
  calls: RawTables['call_edges'],
  suspects: readonly Callable[],
): Set<Callable> {
  const unreached = new Set(suspects);
  /** How many of them bear each name. Most edges are passed over by this alone. */
  const counts = new Map<string, number>();
  const count = ({ symbol: { name } }: Callable, by: number): unknown =>
    counts.set(name, (counts.get(name) ?? 0) + by);
  for (const each of suspects) count(each, 1);
  const aliases = new Set(
    calls.flatMap(({ path, facts }) => (index.files.has(path) ? aliasesIn(facts) : [])),
  );
  /** All mentions of a common name share one long list of its bearers, of which few stay unreached for long. */
  const left = new Map<readonly Callable[], readonly Callable[]>();
  const waiting = new Map<Callable, Mention[]>();
  const freed: Mention[][] = [];

  function follow(file: SourceFile, edge: CallEdge): void {
    const all = index.allThatMayBeMeant(file, edge, aliases.has(edge.scope));
    const bearers = file.family.traits.privacy === 'unit' ? inUnit(all, file.unit) : (left.get(all) ?? all);
    let isShorter = false;
    for (const each of bearers) {
      if (unreached.has(each) && !mayCall(file, edge, each)) continue;
      isShorter = true;
      if (!unreached.delete(each)) continue;
      count(each, -1);
      freed.push(waiting.get(each) ?? []);
    }
    if (isShorter && all.length > 1 && file.family.traits.privacy !== 'unit')
      left.set(
        all,
        bearers.filter((each) => unreached.has(each)),
      );
  }

  for (const { path, facts: edges } of calls) {
    const file = index.files.get(path);
    if (!file) continue;
    for (const edge of edges) {
      const { name, from } = edge;
      if (!counts.get(name)) continue;
      let holder = from < 0 ? undefined : file.functions[from];
      while (holder?.parent && !unreached.has(holder) && livesWithParent(holder)) holder = holder.parent;
      if (!holder || !unreached.has(holder)) follow(file, edge);
      else if (!waiting.get(holder)?.push([file, edge])) waiting.set(holder, [[file, edge]]);
    }
  }
  // An array's loop also visits what is added during it.
  for (const mentions of freed)
    for (const [file, edge] of mentions) if (counts.get(edge.name)) follow(file, edge);
  return unreached;
}

/**
 * A private function lives by its own mentions. Where no import shows what is loaded, as in Rust, a trait's method or an
 * exported function can be called although the function round it never is.
 */
function livesWithParent({ symbol, file }: Callable): boolean {
  return (
    symbol.kind === 'value' || (symbol.exposure !== 'private' && file.family.traits.loading !== 'unseen')
  );
}

/**
 * Paths tell Rust's visibility only roughly: `#[path]` and `include!` put a file into any crate. So it rules out only
 * what a method of unknown type means, and only outside a private function's own module.
 */
function mayCall(file: SourceFile, { via }: CallEdge, callee: Callable): boolean {
  const { visibility } = callee.symbol;
  return (visibility !== undefined && (via !== 'member' || visibility !== 'module')) || canSee(file, callee);
}
