import type { RawTables } from '../../facts/raw-tables.ts';
import type { CallEdge, Generic } from '../../facts/source-facts.ts';
import {
  type Callable,
  type FunctionIndex,
  MAX_VARIANTS,
  type SourceFile,
  inModule,
} from '../../feeds/calls/function-index.ts';
import { lookUpBy } from '../../feeds/calls/lookup.ts';

/** Bounds the work: a count stops here. */
const MAX_INSTANTIATIONS = 1000;

/** One call of a generic function. Each distinct text of types has a number; 0 stands for none. */
interface Use {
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
export function countInstantiations(
  index: FunctionIndex,
  calls: RawTables['call_edges'],
): Map<Callable, number> {
  const uses = findUses(index, calls);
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

function findUses(index: FunctionIndex, calls: RawTables['call_edges']): Map<Callable, Use[]> {
  const generics = [...index.byLabel.values()].filter(({ symbol }) => symbol.generic);
  const uses = new Map(generics.map((each) => [each, [] as Use[]]));
  const names = new Set(generics.map(({ symbol }) => symbol.name));
  const numbers = new Map([['', 0]]);
  const numberOf = (types: string): number => {
    if (!numbers.has(types)) numbers.set(types, numbers.size);
    return numbers.get(types) ?? 0;
  };
  const typesByOwner = new Map<string | null, Set<number>>();

  for (const { path, facts } of calls) {
    const file = index.files.get(path);
    for (const edge of facts) {
      if (!file || edge.via === 'text' || !names.has(edge.name)) continue;
      let caller = file.functions[edge.from];
      while (caller?.symbol.kind === 'value') caller = caller.parent;
      const { functions, pattern } = index.resolve(file, edge);
      for (const callee of pattern === undefined ? functions : likeliest(functions, file, edge)) {
        const { generic, owner } = callee.symbol;
        if (!generic || callee === caller) continue;
        const use = describeUse(edge, generic, caller, path, numberOf);
        uses.get(callee)?.push(use);
        if (use.inherited === 'caller' || use.inherited === 0) continue;
        const types = typesByOwner.get(owner) ?? new Set<number>();
        if (types.size < MAX_INSTANTIATIONS) typesByOwner.set(owner, types.add(use.inherited));
      }
    }
  }
  for (const [{ symbol, file }, found] of uses)
    if (file.family.traits.calledBySyntax.includes(symbol.trait ?? ''))
      for (const inherited of typesByOwner.get(symbol.owner) ?? [])
        found.push({ caller: undefined, inherited, own: 0, ownVaries: false });
  return uses;
}

const inFolderNamed = lookUpBy(({ file }: Callable) => file.folderName);
const inFile = lookUpBy(({ file }: Callable) => file);

/** Of an ambiguous name's functions: those in the module that the call names, if few, else those beside it. */
function likeliest(
  functions: readonly Callable[],
  from: SourceFile,
  { scope, via }: CallEdge,
): Iterable<Callable> {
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
  numberOf: (types: string) => number,
): Use {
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
  if (generic.own.length === 0) return { caller, inherited, own: 0, ownVaries: false };

  const types =
    written || generic.decidedBy.length === 0
      ? [written]
      : generic.decidedBy.map((place) => edge.argTypes?.[place] ?? '');

  const fixed = types.map((type) => (type.startsWith('|') ? path + type : varies(type) ? '' : type || path));
  return { caller, inherited, own: numberOf(fixed.filter(Boolean).join()), ownVaries: types.some(varies) };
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
