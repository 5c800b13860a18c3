import type { CallGraphRow } from '../../feeds/call-graph.ts';
import type { Callable, FunctionIndex, SourceFile } from '../../feeds/calls/function-index.ts';

/** A function, or the top level of a file. */
type Place = Callable | SourceFile;

/** Every function that a test may reach. An ambiguous name reaches all that it could mean. */
export function reachedByTests(
  index: FunctionIndex,
  calls: readonly CallGraphRow[],
  imports: readonly { path: string; target: string; kind: string }[],
): ReadonlySet<Place> {
  const files = [...index.files.values()];
  const { functions } = index;
  const byLabel = new Map(functions.map((each) => [each.label, each]));
  const callsFrom = rowsByPlace(index, calls);
  const importsFrom = Map.groupBy(
    imports.filter(({ kind }) => kind !== 'type'),
    ({ path }) => path,
  );
  const byFolder = Map.groupBy(files, ({ folder }) => folder);
  const implicitByOwner = Map.groupBy(
    functions.filter(({ symbol }) => symbol.exposure === 'implicit' && symbol.owner !== null),
    ({ symbol }) => symbol.owner,
  );
  const followed = new Set<string>();
  const used = new Set<SourceFile>();

  // A set's loop also visits what is added during it.
  const reached = new Set<Place>(files.filter((file) => file.isTest));
  const reach = (places: readonly Place[] = []): void => places.forEach((place) => reached.add(place));
  reach(functions.filter(({ file, symbol }) => file.isTest || symbol.isTest || symbol.hasDoctest));
  // Where no import shows when a top level runs, any test may run it.
  if (reached.size > 0) reach(files.filter(({ family }) => family.traits.loading === 'unseen'));

  // A name alone does not reach a function that cannot exist yet: it waits for the place that creates it.
  const waiting = new Map<Place, Set<Callable>>();
  const call = (callee: Callable | undefined, isGuess: boolean): void => {
    if (!callee || reached.has(callee)) return;
    const creator = creatorOf(callee, isGuess);
    if (!creator || reached.has(creator)) reached.add(callee);
    else waiting.set(creator, (waiting.get(creator) ?? new Set<Callable>()).add(callee));
  };

  const guess = (callee: Callable): void => call(callee, true);

  for (const place of reached) {
    waiting.get(place)?.forEach((each) => reached.add(each));
    const file = 'symbol' in place ? place.file : place;
    const { destructors, loading, runOnLoad } = file.family.traits;
    if ('symbol' in place) {
      reached.add(file);
      // A value with a destructor can be made by a literal, which is no call.
      if (!used.has(file))
        reach(file.functions.filter(({ symbol }) => destructors.includes(symbol.trait ?? '')));
      used.add(file);
      // Operators, `drop` and formatting call a type's methods without naming them.
      implicitByOwner.get(place.symbol.owner)?.forEach(guess);
      implicitByOwner.delete(place.symbol.owner);
    } else if (loading !== 'unseen') {
      reach(importsFrom.get(file.path)?.flatMap(({ target }) => index.files.get(target) ?? []));
      reach(file.functions.filter(({ symbol }) => runOnLoad.includes(symbol.name)));
      if (loading === 'by folder') {
        reach(byFolder.get(file.folder)?.filter(({ family }) => family === file.family));
        byFolder.delete(file.folder);
      }
    }
    for (const row of callsFrom.get(place) ?? []) {
      for (const label of row.calls) call(byLabel.get(label), false);
      for (const pattern of row.ambiguous) {
        const key = file.family.name + pattern;
        if (followed.has(key)) continue;
        followed.add(key);
        const bearers = index.matching(file.family, pattern);
        for (const each of bearers) call(each, bearers.length > 1);
      }
    }
  }
  return reached;
}

/** The function round a nested one. Else, where code is loaded by file, its file, which must be imported. */
function creatorOf({ file, symbol, parent }: Callable, isGuess: boolean): Place | undefined {
  if (parent) return parent;
  const isImportedByName = !isGuess && (symbol.kind === 'function' || symbol.alias !== undefined);
  return isImportedByName || file.family.traits.loading !== 'by file' ? undefined : file;
}

/** Callbacks that start on one line cannot be told apart, so each gets the rows of them all. */
function rowsByPlace(index: FunctionIndex, calls: readonly CallGraphRow[]): Map<Place, CallGraphRow[]> {
  const byPlace = new Map<Place, CallGraphRow[]>();
  for (const [path, rows] of Map.groupBy(calls, (row) => row.path)) {
    const file = index.files.get(path);
    if (!file) continue;
    const byLine = Map.groupBy(rows, (row) => row.line);
    byPlace.set(file, byLine.get(null) ?? []);
    for (const each of file.functions)
      byPlace.set(
        each,
        byLine.get(each.symbol.line)?.filter((row) => row.function === each.symbol.name) ?? [],
      );
  }
  return byPlace;
}
