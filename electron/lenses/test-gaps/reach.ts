import { type CallGraphRow, labelOf } from '../../feeds/call-graph.ts';
import type { Callable, FunctionIndex, SourceFile } from '../../feeds/calls/function-index.ts';
import { trimmed } from '../../feeds/calls/lookup.ts';
import { memoize } from '../../feeds/memoize.ts';
import type { Family } from '../../languages/base/family.ts';

/** A function, or the top level of a file. */
type Place = Callable | SourceFile;

type Import = Record<'path' | 'target' | 'kind', string>;

/** A file's functions that run without being named. */
const unnamedIn = memoize(({ functions, isTest, family: { traits } }: SourceFile) => ({
  tests: functions.filter(({ symbol }) => isTest || symbol.isTest || symbol.hasDoctest),
  implicit: functions.filter(({ symbol }) => symbol.exposure === 'implicit' && symbol.owner !== null),
  destructors: functions.filter(({ symbol }) => traits.destructors.includes(symbol.trait ?? '')),
  onLoad: functions.filter(({ symbol }) => traits.runOnLoad.includes(symbol.name)),
}));

const importsByFile = memoize((imports: readonly Import[]) =>
  Map.groupBy(
    imports.filter(({ kind }) => kind !== 'type'),
    ({ path }) => path,
  ),
);

/** Every function that a test may reach. An ambiguous name reaches all that it could mean. */
export function reachedByTests(
  index: FunctionIndex,
  calls: readonly CallGraphRow[],
  imports: readonly Import[],
): ReadonlySet<Place> {
  const files = [...index.files.values()];
  const byLabel = new Map<string, Callable>();
  for (const each of index.functions) byLabel.set(labelOf(each), each);
  const byPath = Map.groupBy(calls, ({ path }) => path);
  const callsIn = new Map(files.map((file) => [file, rowsByPlace(file, byPath.get(file.path) ?? [])]));
  const byFolder = Map.groupBy(files, ({ folder }) => folder);
  const implicitByOwner = Map.groupBy(
    files.flatMap((file) => unnamedIn(file).implicit),
    ({ symbol }) => symbol.owner,
  );
  const followed = new Map<Family, Set<string>>(files.map(({ family }) => [family, new Set()]));
  const used = new Set<SourceFile>();

  // A set's loop also visits what is added during it.
  const reached = new Set<Place>(files.filter((file) => file.isTest));
  const reach = (places: readonly Place[] = []): void => places.forEach((place) => reached.add(place));
  for (const file of files) reach(unnamedIn(file).tests);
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
    const { family } = file;
    const { loading } = family.traits;
    if ('symbol' in place) {
      // A value with a destructor can be made by a literal, which is no call.
      if (!used.has(file)) reach([file, ...unnamedIn(file).destructors]);
      used.add(file);
      // Operators, `drop` and formatting call a type's methods without naming them.
      implicitByOwner.get(place.symbol.owner)?.forEach(guess);
      implicitByOwner.delete(place.symbol.owner);
    } else if (loading !== 'unseen') {
      reach(
        importsByFile(imports)
          .get(file.path)
          ?.flatMap(({ target }) => index.files.get(target) ?? []),
      );
      reach(unnamedIn(file).onLoad);
      if (loading === 'by folder') {
        reach(byFolder.get(file.folder)?.filter((other) => other.family === family));
        byFolder.delete(file.folder);
      }
    }
    const patterns = followed.get(family) as Set<string>;
    for (const row of callsIn.get(file)?.['symbol' in place ? place.place + 1 : 0] ?? []) {
      for (const label of row.calls) call(byLabel.get(label), false);
      for (const pattern of row.ambiguous) {
        if (patterns.has(pattern)) continue;
        patterns.add(pattern);
        const bearers = index.matching(family, pattern);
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

type RowsByPlace = (readonly CallGraphRow[])[];

const latest = new WeakMap<SourceFile, { rows: readonly CallGraphRow[]; byPlace: RowsByPlace }>();

/**
 * The rows of a file's top level, and then of each of its functions. Callbacks that start on one line cannot be told
 * apart, so each gets the rows of them all.
 */
function rowsByPlace(file: SourceFile, rows: readonly CallGraphRow[]): RowsByPlace {
  const known = latest.get(file);
  if (known?.rows.length === rows.length && known.rows.every((row, at) => row === rows[at]))
    return known.byPlace;
  const byLine = Map.groupBy(rows, (row) => row.line);
  const byPlace = [
    byLine.get(null) ?? [],
    ...file.functions.map(({ symbol: { line, name } }) =>
      trimmed(byLine.get(line)?.filter((row) => row.function === name) ?? []),
    ),
  ];
  latest.set(file, { rows, byPlace });
  return byPlace;
}
