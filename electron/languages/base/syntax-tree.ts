import { LOOKS_PER_NODE, PastLimit, TOO_INTRICATE } from './limits.ts';

/** A node is its place in document order. */
export type Node = number;

/** Every accessor takes it, and answers with nothing, so lookups can be chained. */
export const NONE: Node = -1;

/** Offsets into a source. */
export interface Span {
  start: number;
  end: number;
}

const CHARACTERS_PER_LOOK = 16;
const FREE_LOOKS = 1_000_000;

/**
 * A parse copied out of the parser into flat arrays, without comments. Asking the parser about a node is slow,
 * and a walk over arrays needs no stack however deep the code nests. Any accessor may throw `PastLimit`.
 */
export class SyntaxTree {
  readonly source: string;
  /** The leaves. */
  readonly tokens: Node[] = [];
  /** In order. */
  errors: Span[] = [];
  /** Punctuation and keywords are in double quotes, as in a tree-sitter query. */
  private readonly types: string[] = [];
  private readonly fields: (string | null)[] = [];
  private readonly parents: Node[] = [];
  private readonly afters: Node[] = [];
  /** How many tokens precede each node. */
  private readonly tokensBefore: number[] = [];
  private readonly tokenStarts: number[] = [];
  private readonly tokenEnds: number[] = [];
  private looksLeft: number;

  constructor(source: string) {
    this.source = source;
    this.looksLeft = FREE_LOOKS + source.length;
  }

  /** Nodes added until it is closed are its descendants. */
  open(type: string, field: string | null, parent: Node): Node {
    const node = this.types.push(type) - 1;
    this.looksLeft += LOOKS_PER_NODE;
    this.fields.push(field);
    this.parents.push(parent);
    this.afters.push(node + 1);
    this.tokensBefore.push(this.tokens.length);
    return node;
  }

  close(node: Node): void {
    this.afters[node] = this.types.length;
  }

  /** Makes the node just opened a leaf. */
  addToken(node: Node, start: number, end: number): void {
    this.tokens.push(node);
    this.tokenStarts.push(start);
    this.tokenEnds.push(end);
  }

  get size(): number {
    return this.types.length;
  }

  type(node: Node): string {
    this.look(1);
    return node < 0 ? '' : (this.types[node] ?? '');
  }

  /** What the node is to its parent: `name`, `body`. */
  role(node: Node): string | null {
    return node < 0 ? null : (this.fields[node] ?? null);
  }

  parent(node: Node): Node {
    this.look(1);
    return node < 0 ? NONE : (this.parents[node] ?? NONE);
  }

  /** The first node that follows its descendants. */
  after(node: Node): Node {
    return node < 0 ? NONE : (this.afters[node] ?? NONE);
  }

  next(node: Node): Node {
    const after = this.after(node);
    return after < this.after(this.parent(node)) ? after : NONE;
  }

  previous(node: Node): Node {
    const parent = this.parent(node);
    let before = node - 1;
    if (parent < 0 || before === parent) return NONE;
    while (this.parent(before) !== parent) before = this.parent(before);
    return before;
  }

  first(node: Node): Node {
    return node >= 0 && this.after(node) > node + 1 ? node + 1 : NONE;
  }

  field(node: Node, name: string): Node {
    let child = this.first(node);
    while (child !== NONE && this.fields[child] !== name) child = this.next(child);
    return child;
  }

  child(node: Node, type: string): Node {
    let child = this.first(node);
    while (child !== NONE && this.types[child] !== type) child = this.next(child);
    return child;
  }

  /** Without punctuation and keywords. */
  children(node: Node): Node[] {
    const children = [];
    for (let child = this.first(node); child !== NONE; child = this.next(child))
      if (!this.type(child).startsWith('"')) children.push(child);
    return children;
  }

  /** The node itself too. */
  descendants(node: Node, ...types: string[]): Node[] {
    const found = [];
    for (let each = node, after = this.after(node); each < after; each++)
      if (types.includes(this.type(each))) found.push(each);
    return found;
  }

  tokenCount(node: Node): number {
    return node < 0 ? 0 : this.tokenIndex(this.after(node)) - this.tokenIndex(node);
  }

  start(node: Node): number {
    return this.tokenStarts[this.tokenIndex(node)] ?? this.source.length;
  }

  end(node: Node): number {
    const tokens = this.tokenIndex(this.after(node));
    return tokens === 0 ? 0 : (this.tokenEnds[tokens - 1] ?? 0);
  }

  text(node: Node): string {
    return node < 0 ? '' : this.slice(this.start(node), this.end(node));
  }

  /** The comments and spacing between it and the token before. */
  textBefore(node: Node): string {
    return this.slice(this.tokenEnds[this.tokenIndex(node) - 1] ?? 0, this.start(node));
  }

  private slice(start: number, end: number): string {
    this.look(Math.floor(Math.max(0, end - start) / CHARACTERS_PER_LOOK));
    return this.source.slice(start, end);
  }

  private look(times: number): void {
    if ((this.looksLeft -= times) < 0) throw new PastLimit(TOO_INTRICATE);
  }

  private tokenIndex(node: Node): number {
    return this.tokensBefore[node] ?? this.tokens.length;
  }
}
