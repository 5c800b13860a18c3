import type { CallEdge } from '../facts/source-facts.ts';
import {
  type Callable,
  type FunctionIndex,
  type Meaning,
  type SourceFile,
  isOffered,
} from '../feeds/calls/function-index.ts';
import { type Origins, isInModule, originsOf } from './call-origins.ts';
import type { JoinedImports, Origin } from './joined-imports.ts';

/** The functions that are asked about, and their member. */
export interface Sought {
  repo: string;
  index: FunctionIndex;
  functions: ReadonlySet<Callable>;
}

/** A call in another member than theirs. */
export interface ForeignCall {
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
function meantIn(index: FunctionIndex, { file, edge }: ForeignCall): Callable[] {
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
  call: ForeignCall,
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
  call: ForeignCall,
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

/** Undefined if the call means none of the functions that are sought. */
export function judgeCall(joined: JoinedImports, sought: Sought, call: ForeignCall): Verdict | undefined {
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
