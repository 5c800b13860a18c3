import type { Language } from '../facts/raw-tables.ts';
import type { CallEdge } from '../facts/source-facts.ts';
import {
  type Callable,
  type FunctionIndex,
  type Meaning,
  type SourceFile,
  isOffered,
} from '../feeds/calls/function-index.ts';
import { languageOf } from '../languages/languages.ts';
import { type Origins, isInModule, originsOf } from './call-origins.ts';
import { type JoinedImports, type Origin, lastNameOf } from './joined-imports.ts';

/** The functions that are asked about, and their member. */
export interface Sought {
  repo: string;
  index: FunctionIndex;
  functions: ReadonlySet<Callable>;
}

export interface Call {
  repo: string;
  file: SourceFile;
  edge: CallEdge;
  /** What it would mean among its own member's functions. */
  own: Meaning;
}

export interface Verdict {
  callee: Callable;
  certain: boolean;
}

function isOfScope({ symbol: { owner, trait } }: Callable, { scope }: CallEdge): boolean {
  return scope !== undefined && (owner === scope || trait === scope);
}

/** What the call would mean in the other member, if it stood outside all of its folders and were none of its tests. */
function meantIn(index: FunctionIndex, { file, edge }: Call): Callable[] {
  const outsider = { ...file, path: '\0', stemFolder: '\0', unit: '\0', isTest: false, functions: [] };
  return index
    .resolve(outsider, edge)
    .functions.filter((each) => !each.symbol.isTest && isOffered(outsider, each));
}

function definedAt(index: FunctionIndex, { path, name }: Origin): Callable[] {
  return (index.files.get(path)?.functions ?? []).filter(
    ({ symbol }) =>
      symbol.parent === undefined &&
      ((symbol.kind === 'function' && symbol.name === name) || symbol.alias === name),
  );
}

/** The call's imports lead into the member. It is certain if they leave none of the member's other functions possible. */
function judgeImported(
  { index, functions }: Sought,
  call: Call,
  { of, places, isContested }: Origins,
): Verdict | undefined {
  const { file, edge } = call;
  const verdictOn = (meant: Callable[], isNamed: boolean): Verdict | undefined => {
    const callee = meant.find((each) => functions.has(each));
    return (
      callee && { callee, certain: isNamed && !isContested && meant.every((each) => functions.has(each)) }
    );
  };
  const imported = of === 'function' ? places.flatMap((place) => definedAt(index, place)) : [];
  if (imported.length > 0) return verdictOn(imported, true);

  const meant = meantIn(index, call);
  const ofScope = meant.filter((each) => isOfScope(each, edge));
  // A type may have the method from a trait, a base class or the type that it wraps.
  if (of === 'scope' && ofScope.length === 0) return verdictOn(meant, false);
  const named = of === 'scope' ? ofScope : meant;
  const atOrigin = named.filter((each) => places.some(({ path }) => path === each.file.path));
  const inModule = named.filter((each) => isInModule(each.file.path, edge.scope));
  // Where a module may be an object, what it offers under a name need not be a function of that name.
  const isNamed = of === 'scope' || file.family.traits.qualifier !== 'module or object';
  return verdictOn([atOrigin, inModule].find(({ length }) => length > 0) ?? named, isNamed);
}

/** Whether a call may mean the callee all the same, although no import says so. */
function isWorthAGuess(
  call: Call,
  callee: Callable,
  origins: Origins | undefined,
  importsIt: () => boolean,
): boolean {
  const { file, edge, own } = call;
  const isElsewhere =
    origins !== undefined &&
    (origins.places.length === 0 || origins.places.some(({ isDefined }) => isDefined));
  const isOwnName = own.functions.length > 0;
  if (edge.via !== 'member')
    return (
      !isElsewhere && !isOwnName && (isOfScope(callee, edge) || isInModule(callee.file.path, edge.scope))
    );
  // Any type may have a trait's method.
  if ((isElsewhere && callee.symbol.trait === undefined) || (isOwnName && own.pattern === undefined))
    return false;
  return (!isOwnName && !file.family.traits.standardMethods?.has(edge.name)) || importsIt();
}

/** A `use` in a function or an inline module may give the name of one of the file's functions to another. */
function isNameImported(joined: JoinedImports, { repo, file: { path, family }, edge }: Call): boolean {
  const address = { repo, path };
  return (
    family.traits.passesOnImports === true &&
    joined
      .importsOf(address)
      .filter(({ kind, names }) => kind === 'static' && names.length === 0)
      .filter((fact) => (fact.alias ?? lastNameOf(fact, languageOf(path) as Language)) === edge.name)
      .some((fact) => !joined.resolve(address, fact).some((target) => target.path === path))
  );
}

/** Whether the method stands where a value's type does: in the package that is written before it, or else in the call's own unit. */
function isOfTypesUnit(joined: JoinedImports, { repo, file, edge }: Call, callee: Callable): boolean {
  if (edge.root === undefined) return callee.file.unit === file.unit;
  const address = { repo, path: file.path };
  return joined
    .importsOf(address)
    .filter((fact) => lastNameOf(fact, languageOf(file.path) as Language) === edge.root)
    .some((fact) =>
      joined.resolve(address, fact).some((to) => to.repo === repo && to.path === callee.file.path),
    );
}

/**
 * A call in the functions' own member, where `callee` is the one that call_graph takes it to mean. That feed knows a
 * module by its name alone, so it takes the standard `json.dumps` for that of a `json.py`. The imports have the last word.
 */
export function judgeOwnCall(
  joined: JoinedImports,
  sought: Sought,
  call: Call,
  callee: Callable | undefined,
): Verdict | undefined {
  const { file, edge, own } = call;
  const isPlain = own.pattern === undefined && own.functions.every((each) => sought.functions.has(each));
  if (edge.via === 'name') return callee && { callee, certain: isPlain && !isNameImported(joined, call) };
  // Where a path's root is known, call_graph has used it, and the facts do not hold the rest of the path.
  if (callee && isRooted(file)) return { callee, certain: isPlain };
  return judgeByImports(joined, sought, call, callee && { callee, certain: isPlain });
}

/** Whether its calls' paths name a module from a root, as Rust's do, and so need no import. */
export function isRooted({ family }: SourceFile): boolean {
  return family.traits.qualifier === 'module or outside type';
}

/** The function that the imports lead to. Failing one, call_graph's verdict, which stays certain only if they agree. */
function judgeByImports(
  joined: JoinedImports,
  { index, functions }: Sought,
  call: Call,
  ofGraph: Verdict | undefined,
): Verdict | undefined {
  const { repo, file, edge } = call;
  const origins = originsOf(joined, { repo, path: file.path }, edge);
  const places = origins?.places.filter((place) => place.repo === repo) ?? [];
  const imported = origins?.of === 'function' ? places.flatMap((place) => definedAt(index, place)) : [];
  if (imported.length > 0) {
    const meant = imported.find((each) => functions.has(each));
    const isAlone = !origins?.isContested && imported.every((each) => functions.has(each));
    return (
      meant && { callee: meant, certain: isAlone && (!isRooted(file) || meant.symbol.name !== edge.name) }
    );
  }
  if (!ofGraph) return undefined;
  const { callee, certain } = ofGraph;
  const isLedTo = origins
    ? places.some(({ path }) => path === callee.file.path)
    : edge.via === 'member' && isOfTypesUnit(joined, call, callee);
  return { callee, certain: certain && isLedTo };
}

/** A call in another member. Undefined if it means none of the functions that are sought. */
export function judgeCall(joined: JoinedImports, sought: Sought, call: Call): Verdict | undefined {
  const { repo, file, edge, own } = call;
  if (edge.via === 'name' && own.functions.length > 0 && own.pattern === undefined) return undefined;
  const address = { repo, path: file.path };
  const origins = originsOf(joined, address, edge);
  const places = origins?.places.filter((place) => place.repo === sought.repo) ?? [];
  if (origins && places.length > 0) return judgeImported(sought, call, { ...origins, places });

  const importsIt = (): boolean =>
    joined
      .importsOf(address)
      .some((fact) => joined.resolve(address, fact).some((target) => target.repo === sought.repo));
  const callee = meantIn(sought.index, call).find((each) => sought.functions.has(each));
  return callee && isWorthAGuess(call, callee, origins, importsIt) ? { callee, certain: false } : undefined;
}
