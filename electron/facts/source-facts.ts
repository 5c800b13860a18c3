import type { Language } from './raw-tables.ts';

/** Who can call a function without naming it in the member's own code. Only a `private` one can be dead. */
export type Exposure =
  | 'private'
  | 'public'
  /** The language or a trait, an interface or a base class calls it: `drop`, `__eq__`, `main`. */
  | 'implicit'
  /** A decorator, an attribute or a macro has hold of it, or its author says that it may be unused. */
  | 'decorated'
  /** It looks private, but a syntax error touches it. */
  | 'unknown';

/**
 * Who sees a Rust function: its `module` and those below; its `folder`, in a file that may keep its modules beside it;
 * its `parent` module; or its `crate`.
 */
export type Visibility = 'module' | 'folder' | 'parent' | 'crate';

/** The name of a Go or JavaScript function that has none. */
export const ANONYMOUS = '(anonymous)';

/** A function or a method with a body. Rust's closures and Python's lambdas are part of the one that holds them. */
export interface SymbolFact {
  name: string;
  /** The type, class or trait that it belongs to. */
  owner: string | null;
  /** From 1. */
  line: number;
  endLine: number;
  /** Without that of the symbols nested in it. */
  ccn: number;
  params: number;
  /** Rust's `#[test]` and `#[cfg(test)]`. In the other languages the path decides. */
  isTest: boolean;
  /** `value`: written where it is used, as an argument or a property. */
  kind: 'function' | 'method' | 'value';
  exposure: Exposure;
  /** The tokens of its body, and of the file's own Rust macros that it expands; not those of a nested Rust function. */
  size: number;
  /** Index of the symbol that it is nested in. */
  parent?: number;
  /** Another name that calls it: its class for a constructor, `default` for a default export. */
  alias?: string;
  /** The Rust trait that declares it. */
  trait?: string;
  /** Rust: not set on what all can see. */
  visibility?: Visibility;
  /** Rust: a type's function without `self`, which no value calls. */
  isStatic?: true;
  /** Its Rust documentation holds an example that `cargo test` runs. */
  hasDoctest?: true;
  generic?: Generic;
}

export interface Generic {
  /** Its own type parameters, with `impl` for each `impl Trait` argument. */
  own: string[];
  /** Those of its impl block, trait or receiver. */
  inherited: string[];
  /** The places, from 0 and without the receiver, of the arguments that decide its own type parameters. */
  decidedBy: number[];
}

/** A call of, or a reference to, a name. A function's repeats of one are left out. */
export interface CallEdge {
  /** Index into the file's symbols; -1 outside any function. */
  from: number;
  /** With an import's renaming undone. */
  name: string;
  line: number;
  /**
   * `name`: on its own. `path`: through the module or type in `scope`. `member`: on a value, whose type is in
   * `scope` if known. `text`: in a string or a macro's definition, where it may mean anything. `alias`: no call,
   * but a Rust type that is also known by the name in `scope`.
   */
  via: 'name' | 'path' | 'member' | 'text' | 'alias';
  scope?: string;
  /** Rust: how the path to `scope` starts, here or in its `use`: `crate`, `self`, `super`, `std` or another crate. Go: the package of a value's type, if that is written. */
  root?: string;
  /** Rust and Go: the type arguments written at the call or on its receiver. */
  typeArgs?: string;
  /** Rust and Go: each argument's type where the syntax shows it, else ''. A closure's starts with `|`. */
  argTypes?: string[];
}

export interface Import {
  /**
   * As written: `./store.ts`, `..models`, `example.org/app/doc`. A Rust `use` tree gives one import a leaf, with
   * the whole path: `crate::net::TcpStream`. `use a::{self}` and `use a::*` give `a`, and `mod x;` gives `x`.
   */
  specifier: string;
  line: number;
  /**
   * `static`: loaded with the file; `require` at the top level too. `type`: `import type`, or under TYPE_CHECKING.
   * `deferred`: `import()`, or any import inside a function. `module`: Rust's `mod x;`.
   * `own types`: no import, but the names that a TypeScript file exports as types alone, or that a Java file
   * declares in the package `specifier`. A Java `type` is a type's simple name that no import of its own explains.
   */
  kind: 'static' | 'type' | 'deferred' | 'module' | 'own types';
  /** What it takes, as the target names it: `from . import a, b`. `*` is all. Rust: `*` or nothing. */
  names: string[];
  /** Rust: the inline modules round it, outermost first. */
  within?: string[];
  /** Rust: the `#[path = "..."]` of a `mod x;`. */
  file?: string;
  /** Rust: the name after `as`. */
  alias?: string;
  /** Rust: under `#[cfg(test)]` or in a test. */
  isTest?: true;
  /** JavaScript: what the file exports again of it. `export *` gives `*` as both. Python: its names, if one has an `as`. */
  passesOn?: [as: string, name: string][];
  /** JavaScript: none of the file's code uses a value from it, so TypeScript's compiler may drop it. */
  erasable?: {
    /** It takes a name that is not even used as a type. */
    isUnused?: true;
    /** The names that are the type of something decorated. */
    inMetadata?: string[];
  };
}

/** A file's tokens without comments, spacing and imports: each one's hash, and its line. */
export interface Tokens {
  hashes: Uint32Array;
  lines: Uint32Array;
  /** Rust's inline tests, in order: the index of each stretch's first token, then of the one after its last. */
  tests?: Uint32Array;
}

export type Lines = Pick<SymbolFact, 'line' | 'endLine'>;

/** What one parse gives. It depends on the blob and the language alone, never on the path. */
export interface ParsedSource {
  hasErrors: boolean;
  /** The regions of its syntax errors. Each word there is a `text` reference, and no import there is listed. */
  unread?: Lines[];
  /** Why the file was given up. It then has errors, and no facts at all. */
  pastLimit?: string;
  symbols: SymbolFact[];
  calls: CallEdge[];
  imports: Import[];
  tokens: Tokens;
}

export type Extract = (language: Language, source: string) => Promise<ParsedSource>;
