import { fnv1a } from '../../facts/digest.ts';
import type { CallEdge, Generic } from '../../facts/source-facts.ts';
import {
  type Callable,
  MAX_VARIANTS,
  type SourceFile,
  inModule,
  isOffered,
  type Meaning,
} from '../../feeds/calls/function-index.ts';
import { lookUpBy } from '../../feeds/calls/lookup.ts';
import type { Calls, FileCalls } from '../../feeds/calls/resolve-calls.ts';

/** Bounds the work: a count stops here. */
const MAX_INSTANTIATIONS = 1000;

/** One call of a generic function. A text of types is known by `numberOf` it. */
interface Use {
  /** The call's place among its file's. */
  at: number;
  callee: Callable;
  caller: Callable | undefined;
  /** The types for its impl block, or `caller` where they are the caller's. */
  inherited: number | 'caller';
  own: number;
  /** Its own types depend on the caller's, so each copy of the caller makes another. */
  ownVaries: boolean;
}

/** Per set of the impl block's types, the sets of the function's own. */
type Copies = Map<number, Set<number>>;

/** How many distinct sets of types each generic function seems to be compiled for. */
export function countInstantiations(calls: Calls): Map<Callable, number> {
  const uses = findUses(calls);
  const copies = new Map<Callable, Copies>();
  const counts = new Map<Callable, number>();
  for (const callee of callersFirst(uses)) {
    const made: Copies = new Map();
    let count = 0;
    const add = (inherited: number, own: number): void => {
      const owns = made.get(inherited) ?? new Set();
      if (count >= MAX_INSTANTIATIONS || owns.has(own)) return;
      made.set(inherited, owns.add(own));
      count++;
    };
    for (const { caller, inherited, own, ownVaries } of uses.get(callee) ?? []) {
      if (count === MAX_INSTANTIATIONS) break;
      if (inherited !== 'caller' && !ownVaries) add(inherited, own);
      else
        for (const [outer, owns] of (caller && copies.get(caller)) ?? [])
          for (const inner of owns)
            add(
              inherited === 'caller' ? outer || inner : inherited,
              ownVaries ? combine(own, inner || outer) : own,
            );
    }
    copies.set(callee, made);
    counts.set(callee, count);
  }
  return counts;
}

function combine(a: number, b: number): number {
  return a === 0 ? b : Math.imul(a ^ Math.imul(b, 0x9e3779b1), 0x85ebca6b) >> 1;
}

/** 0 stands for none. It is a hash, so that one file's numbers do not depend on the others. */
function numberOf(types: string): number {
  return types === '' ? 0 : fnv1a(types, 0, types.length) >> 1 || 1;
}

const latest = new WeakMap<readonly CallEdge[], FileCalls & { uses: Use[] }>();

/** A push that redefines a common name touches most files, but few of their calls. Only those are looked at again. */
function usesIn(own: FileCalls): Use[] {
  const known = latest.get(own.edges);
  const before = known?.file === own.file ? known : undefined;
  if (before?.meanings === own.meanings) return before.uses;
  const holds = (at: number): boolean => before?.meanings[at] === own.meanings[at];
  const uses = before?.uses.filter(({ at }) => holds(at)) ?? [];
  for (let at = 0; at < own.edges.length; at++) if (!holds(at)) addUses(uses, own, at);
  latest.set(own.edges, { ...own, uses: uses.sort((a, b) => a.at - b.at) });
  return uses;
}

function addUses(uses: Use[], { file, edges, meanings }: FileCalls, at: number): void {
  const edge = edges[at] as CallEdge;
  const { functions, pattern } = meanings[at] as Meaning;
  if (edge.via === 'text' || functions.length === 0) return;
  let caller = file.functions[edge.from];
  while (caller?.symbol.kind === 'value') caller = caller.parent;
  for (const callee of pattern === undefined ? functions : likeliest(functions, file, edge)) {
    const { generic } = callee.symbol;
    if (generic && callee !== caller && (pattern === undefined || isOffered(file, callee)))
      uses.push({ at, callee, caller, ...describeUse(edge, generic, caller, file.path) });
  }
}

function findUses({ index, byPath }: Calls): Map<Callable, Use[]> {
  const uses = new Map(
    index.functions.filter(({ symbol }) => symbol.generic).map((each) => [each, [] as Use[]]),
  );
  const typesByOwner = new Map<string | null, Set<number>>();
  for (const own of uses.size === 0 ? [] : byPath.values()) {
    for (const use of usesIn(own)) {
      uses.get(use.callee)?.push(use);
      if (use.inherited === 'caller' || use.inherited === 0) continue;
      const { owner } = use.callee.symbol;
      const types = typesByOwner.get(owner) ?? new Set<number>();
      if (types.size < MAX_INSTANTIATIONS) typesByOwner.set(owner, types.add(use.inherited));
    }
  }
  for (const [callee, found] of uses) {
    const { symbol, file } = callee;
    if (file.family.traits.calledBySyntax.includes(symbol.trait ?? ''))
      for (const inherited of typesByOwner.get(symbol.owner) ?? [])
        found.push({ at: -1, callee, caller: undefined, inherited, own: 0, ownVaries: false });
  }
  return uses;
}

const inFolderNamed = lookUpBy(({ file }: Callable) => file.folderName);
const inFile = lookUpBy(({ file }: Callable) => file);

/** Of an ambiguous name's functions: the only one with an uncommon name, else those in the module that the call names, if few, else those beside it. */
function likeliest(
  functions: readonly Callable[],
  from: SourceFile,
  { name, scope, via }: CallEdge,
): Iterable<Callable> {
  if (functions.length === 1 && !from.family.traits.standardMethods?.has(name)) return functions;
  if (via !== 'path' || scope === undefined) return inFile(functions, from);
  const named = [inModule(functions, scope), inFolderNamed(functions, scope)].filter(
    ({ length }) => length > 0 && length <= MAX_VARIANTS,
  );
  return named.length > 0 ? new Set(named.flat()) : inFile(functions, from);
}

/** Types that the syntax does not show are guessed to be the same throughout a file, and different in the next. */
function describeUse(
  edge: CallEdge,
  generic: Generic,
  caller: Callable | undefined,
  path: string,
): Omit<Use, 'at' | 'callee' | 'caller'> {
  const outer = caller?.symbol.generic;
  const isCallers = (word: string): boolean =>
    outer?.own.includes(word) === true || outer?.inherited.includes(word) === true;
  /** A generic caller most likely passes its own types on, and its closures are new in each copy of it. */
  const varies = (type: string): boolean =>
    outer !== undefined && (type === '' || type.startsWith('|') || type.split(/\W+/).some(isCallers));

  const [first = '', second = ''] = edge.typeArgs?.split(';') ?? [];
  const [ofBlock, written] = generic.inherited.length > 0 ? [first, second] : ['', first];
  let inherited: Use['inherited'] = 0;
  if (generic.inherited.length > 0) inherited = varies(ofBlock) ? 'caller' : numberOf(ofBlock || path);
  if (generic.own.length === 0) return { inherited, own: 0, ownVaries: false };

  const types =
    written || generic.decidedBy.length === 0
      ? [written]
      : generic.decidedBy.map((place) => edge.argTypes?.[place] ?? '');

  const fixed = types.map((type) => (type.startsWith('|') ? path + type : varies(type) ? '' : type || path));
  return { inherited, own: numberOf(fixed.filter(Boolean).join()), ownVaries: types.some(varies) };
}

/** Each function after its callers, but for calls that close a cycle. */
function callersFirst(uses: Map<Callable, Use[]>): Callable[] {
  const order: Callable[] = [];
  const seen = new Set<Callable>();
  const stack = [...uses.keys()].map((callee) => ({ callee, isReady: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { callee, isReady } = top;
    if (isReady) order.push(callee);
    if (seen.has(callee)) continue;
    seen.add(callee);
    stack.push({ callee, isReady: true });
    for (const { caller } of uses.get(callee) ?? [])
      if (caller && uses.has(caller) && !seen.has(caller)) stack.push({ callee: caller, isReady: false });
  }
  return order;
}
