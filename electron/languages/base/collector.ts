import { fnv1a } from '../../facts/digest.ts';
import type { CallEdge, Import, ParsedSource, SymbolFact, Tokens } from '../../facts/source-facts.ts';
import type { Syntax } from './parse.ts';
import { NONE, type Node, type SyntaxTree } from './syntax-tree.ts';
import { UnreadRegions } from './unread-regions.ts';

/** Called on each node of its type, in document order. It may answer with the node to go on from. */
export type Visitors = Record<string, (node: Node) => Node | undefined>;

export interface Extractor extends Syntax {
  /** The types of node that add 1 to a function's complexity wherever they stand. */
  branches: readonly string[];
  /** The types of node that only import, re-export or name a package. Their tokens are left out, as comments are. */
  importLists?: readonly string[];
  visitors(tree: SyntaxTree, facts: Collector): Visitors;
  /** Whether a name that the file neither defines nor imports can still mean one of the member's functions. */
  seesOtherFiles(imports: readonly Import[]): boolean;
}

/** A longer type counts as unknown, since every call on a value repeats its type. */
export const MAX_TYPE_TOKENS = 60;

/** Of the imports that give one scope the same name, as the arms of a `try` do. */
const MAX_ALTERNATIVES = 4;

export interface ValueType {
  name: string;
  /** Its type arguments. */
  args?: string;
  /** Rust and Go: the first segment of its path, if it is written with one. */
  root?: string;
}

interface Local {
  from: Node;
  until: Node;
  type: ValueType | undefined;
}

type Declared = Omit<SymbolFact, 'line' | 'endLine' | 'ccn' | 'size' | 'parent'>;
type Reference = Omit<CallEdge, 'from' | 'line'>;

/** What an imported name stands for. Null for the standard library's. */
type Origin = { name: string; module: string } | null;

export function collect(tree: SyntaxTree, extractor: Extractor): ParsedSource {
  const facts = new Collector(tree);
  const visitors = new Map(Object.entries(extractor.visitors(tree, facts)));
  const alsoOn = (types: readonly string[], act: (node: Node) => void): void => {
    for (const type of types) {
      const visit = visitors.get(type);
      visitors.set(type, (node) => {
        act(node);
        return visit?.(node);
      });
    }
  };
  alsoOn(extractor.branches, () => facts.branch());
  alsoOn(extractor.importLists ?? [], (node) => facts.leaveOut(node));
  for (let node = 0; node < tree.size;) {
    const visit = visitors.get(tree.type(node));
    if (visit) facts.moveTo(node);
    node = Math.max(node + 1, visit?.(node) ?? NONE);
  }
  facts.finish();
  facts.unread.doubt(facts);
  const unread = facts.unread.lines;
  return {
    hasErrors: unread.length > 0,
    ...(unread.length > 0 && { unread }),
    symbols: facts.symbols,
    calls: facts.calls(extractor.seesOtherFiles(facts.imports)),
    imports: facts.imports,
    tokens: facts.tokens(),
  };
}

/** Whether a node lies in one of the stretches. It must be asked in document order. */
function coveredBy(stretches: ReadonlyMap<Node, Node>): (node: Node) => boolean {
  const pending = [...stretches.keys()].sort((a, b) => b - a);
  let until = NONE;
  return (node) => {
    while ((pending.at(-1) ?? Infinity) <= node)
      until = Math.max(until, stretches.get(pending.pop() as Node) as Node);
    return node < until;
  };
}

/** What the languages have in common: which function a node is in, which names are local, which are imported. */
export class Collector {
  readonly symbols: SymbolFact[] = [];
  readonly imports: Import[] = [];
  readonly unread: UnreadRegions;
  /** By the name that the file knows them under. */
  readonly origins = new Map<string, Origin>();
  /** Rust: how the path starts that brought each name into the file. */
  readonly roots = new Map<string, string>();
  /** Index of the function that the walk is in, or -1. */
  private inside = -1;
  private readonly symbolEnds: Node[] = [];
  private readonly tree: SyntaxTree;
  private readonly lineStarts = [0];
  private readonly locals = new Map<string, Local[]>();
  /** By name, then by the index of the function that holds the import. */
  private readonly scopedOrigins = new Map<string, Map<number, Origin[]>>();
  private readonly references: CallEdge[] = [];
  /** By name, the references by a bare name in nested functions, which a later variable may turn out to hide. */
  private readonly captured = new Map<string, { node: Node; edge: CallEdge }[]>();
  /** The names that were taken for variables. */
  private readonly hidden = new Set<CallEdge>();
  /** By a stretch's first node, the node after it. */
  private readonly leftOut = new Map<Node, Node>();
  private readonly tests = new Map<Node, Node>();
  private readonly lastSteps: (() => void)[] = [];

  constructor(tree: SyntaxTree) {
    this.tree = tree;
    for (let at = tree.source.indexOf('\n'); at >= 0; at = tree.source.indexOf('\n', at + 1))
      this.lineStarts.push(at + 1);
    this.unread = new UnreadRegions(tree, (offset) => this.lineAt(offset));
  }

  get current(): SymbolFact | undefined {
    return this.inside < 0 ? undefined : this.symbols[this.inside];
  }

  /** The first node after the current function. */
  get currentEnd(): Node {
    return this.inside < 0 ? this.tree.size : (this.symbolEnds[this.inside] ?? NONE);
  }

  moveTo(node: Node): void {
    while (node >= this.currentEnd) this.inside = this.current?.parent ?? -1;
  }

  line(node: Node): number {
    return this.lineAt(this.tree.start(node));
  }

  /** `named` is the node whose line the function is listed at. */
  enter(node: Node, named: Node, declared: Declared): SymbolFact {
    const symbol: SymbolFact = {
      ...declared,
      line: this.line(named === NONE ? node : named),
      endLine: this.lineAt(this.tree.end(node) - 1),
      ccn: 1,
      size: this.tree.tokenCount(this.tree.field(node, 'body')),
    };
    if (this.inside >= 0) symbol.parent = this.inside;
    this.inside = this.symbols.push(symbol) - 1;
    this.symbolEnds.push(this.tree.after(node));
    return symbol;
  }

  branch(count = 1): void {
    const symbol = this.current;
    if (symbol) symbol.ccn += count;
  }

  /** Keeps the nodes from `first` to `last` out of the tokens. */
  leaveOut(first: Node, last = first): void {
    this.unread.noteImports(this.line(first), this.lineAt(this.tree.end(last) - 1));
    this.leftOut.set(first, Math.max(this.tree.after(last), this.leftOut.get(first) ?? NONE));
  }

  markAsTest(first: Node, last = first): void {
    this.tests.set(first, Math.max(this.tree.after(last), this.tests.get(first) ?? NONE));
  }

  /** For what can only be told once the whole file has been walked. */
  atEnd(step: () => void): void {
    this.lastSteps.push(step);
  }

  finish(): void {
    for (const step of this.lastSteps) step();
  }

  /** A variable, which hides the functions of its name between the two nodes. */
  bind(name: string, from: Node, until: Node, type?: ValueType): void {
    const locals = this.locals.get(name);
    if (locals) locals.push({ from, until, type });
    else this.locals.set(name, [{ from, until, type }]);
  }

  /** A variable whose scope starts at `from` is also seen by the functions that are written between there and itself. */
  hoist(name: string, from: Node): void {
    const captured = this.captured.get(name) ?? [];
    while ((captured.at(-1)?.node ?? NONE) >= from) {
      const { edge } = captured.pop() as { edge: CallEdge };
      if (edge.from !== this.inside) this.hidden.add(edge);
    }
  }

  /** An import, which holds in the function that the walk is in. */
  importAs(name: string, origin: Origin): void {
    this.origins.set(name, origin);
    const scopes = this.scopedOrigins.get(name) ?? new Map<number, Origin[]>();
    scopes.set(this.inside, [...(scopes.get(this.inside) ?? []), origin].slice(-MAX_ALTERNATIVES));
    this.scopedOrigins.set(name, scopes);
  }

  local(name: string, node: Node): Local | undefined {
    const locals = this.locals.get(name);
    if (!locals) return undefined;
    while (locals.length > 0 && (locals.at(-1)?.until ?? NONE) <= node) locals.pop();
    return locals.findLast(({ from, until }) => from <= node && node < until);
  }

  refer(node: Node, reference: Reference): void {
    const { name, via, scope, root, typeArgs, argTypes } = reference;
    if (name === '') return;
    const edge: CallEdge = { from: this.inside, name, line: this.line(node), via };
    if (via === 'name' && this.local(name, node)) return void this.hidden.add(edge);
    if (
      via === 'name' &&
      this.current?.parent !== undefined &&
      !this.captured.get(name)?.push({ node, edge })
    )
      this.captured.set(name, [{ node, edge }]);
    if (scope) edge.scope = scope;
    if (root) edge.root = root;
    if (typeArgs) edge.typeArgs = typeArgs;
    if (argTypes?.some(Boolean)) edge.argTypes = argTypes;
    this.references.push(edge);
  }

  /** A reference that no node of the tree stands for. */
  referAt(edge: CallEdge): void {
    this.references.push(edge);
  }

  /** Imports are applied last, because one may stand below its uses. */
  calls(seesOtherFiles: boolean): CallEdge[] {
    const defined = new Set<string | undefined>();
    for (const { name, alias, kind } of this.symbols) defined.add(kind === 'function' ? name : alias);
    const calls = new Map<string, CallEdge>();
    const add = (edge: CallEdge): void => {
      const key = `${edge.from} ${edge.via} ${edge.name} ${edge.scope ?? ''} ${edge.root ?? ''} ${edge.typeArgs ?? ''} ${edge.argTypes?.join() ?? ''}`;
      if (!calls.has(key)) calls.set(key, edge);
    };
    const aliases = Map.groupBy(
      this.references.filter(({ via }) => via === 'alias'),
      ({ scope }) => scope,
    );
    for (const edge of this.references) {
      if (edge.via === 'name') {
        const isOwn = defined.has(edge.name) || (seesOtherFiles && !this.origins.has(edge.name));
        this.throughName(edge, isOwn).forEach(add);
      } else if (edge.via === 'text') add({ ...edge, name: this.origins.get(edge.name)?.name ?? edge.name });
      else if (edge.via === 'alias') add(edge);
      else this.throughScope(edge, edge.via === 'path' ? aliases.get(edge.scope) : []).forEach(add);
    }
    for (const edge of this.hiddenInDoubt()) add({ ...edge, via: 'text' });
    return [...calls.values()];
  }

  /** What a bare name refers to, by the imports. With `isOwn` it may be a function that needs none. */
  private throughName(edge: CallEdge, isOwn: boolean): CallEdge[] {
    if (this.hidden.has(edge)) return [];
    if (!this.origins.has(edge.name)) return isOwn ? [edge] : [];
    const { origins, isLocal } = this.importsOf(edge.name, edge.from);
    const imported = origins.flatMap((origin): CallEdge | [] =>
      origin
        ? { ...edge, via: 'path', name: origin.name, scope: origin.module, ...this.rootOf(edge.name) }
        : [],
    );
    // A function's own import hides the file's function, unless it fails or stands in another block.
    return isOwn ? [isLocal ? { ...edge, via: 'text' } : edge, ...imported] : imported;
  }

  /** What a path or a member refers to, by the imports and by the `aliases` that declare its scope. */
  private throughScope(edge: CallEdge, aliases: readonly CallEdge[] = []): CallEdge[] {
    const { scope, from, via } = edge;
    const origin = scope && this.origins.has(scope) ? this.importsOf(scope, from).origins.at(-1) : undefined;
    const rooted = { ...edge, ...this.rootOf(edge.root ?? scope) };
    if (via === 'path' && (rooted.root === 'std' || (origin === null && !rooted.root))) return [];
    // Under `cfg`, one name may stand for several types.
    const aliased = aliases
      .filter(({ name }) => name !== origin?.name && name !== '_')
      .map(({ name, root }) => ({ ...edge, scope: name, root, ...this.rootOf(root ?? name) }))
      .filter(({ root }) => root !== 'std');
    return [origin && origin.name !== 'default' ? { ...rooted, scope: origin.name } : rooted, ...aliased];
  }

  /** The imports of a name in the nearest scope that has any. With none, the file's last, which may be `global`. */
  private importsOf(name: string, from: number): { origins: Origin[]; isLocal: boolean } {
    const scopes = this.scopedOrigins.get(name);
    let within = scopes ? from : -1;
    while (within >= 0 && !scopes?.has(within)) within = this.symbols[within]?.parent ?? -1;
    return { origins: scopes?.get(within) ?? [this.origins.get(name) ?? null], isLocal: within >= 0 };
  }

  /** A nested function may take a variable's name: `if key is None: def key(item): ...`. */
  private hiddenInDoubt(): CallEdge[] {
    const nested = this.symbols.filter(({ kind, parent }) => kind === 'function' && parent !== undefined);
    const parents = Map.groupBy(nested, ({ name }) => name);
    return [...this.hidden].filter(({ name, line }) =>
      parents.get(name)?.some(({ parent = 0 }) => {
        const around = this.symbols[parent] as SymbolFact;
        return around.line <= line && line <= around.endLine;
      }),
    );
  }

  /** `use crate::net; use net::Tcp;` takes two steps. */
  private rootOf(name = ''): Pick<CallEdge, 'root'> {
    const root = this.roots.get(name);
    return root === undefined ? {} : { root: this.roots.get(root) ?? root };
  }

  tokens(): Tokens {
    const { tree, lineStarts } = this;
    const hashes = new Uint32Array(tree.tokens.length);
    const lines = new Uint32Array(tree.tokens.length);
    const [isLeftOut, isTest] = [coveredBy(this.leftOut), coveredBy(this.tests)];
    const tests: number[] = [];
    let [line, count] = [1, 0];
    for (const token of tree.tokens) {
      if (isLeftOut(token)) continue;
      if (isTest(token) !== (tests.length % 2 === 1)) tests.push(count);
      const start = tree.start(token);
      while ((lineStarts[line] ?? Infinity) <= start) line++;
      hashes[count] = fnv1a(tree.source, start, tree.end(token));
      lines[count++] = line;
    }
    if (tests.length % 2 === 1) tests.push(count);
    return {
      hashes: hashes.subarray(0, count),
      lines: lines.subarray(0, count),
      ...(tests.length > 0 && { tests: Uint32Array.from(tests) }),
    };
  }

  private lineAt(offset: number): number {
    let [low, high] = [1, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.lineStarts[middle] ?? Infinity) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
