import type { Language } from '../warehouse/raw-tables.ts';

/** A function or a method. */
export interface SymbolFact {
  name: string;
  /** The type, class or trait that it belongs to. */
  owner: string | null;
  /** From 1. */
  line: number;
  endLine: number;
  ccn: number;
  params: number;
  isTest: boolean;
}

/** A call of, or a reference to, a name. */
export interface CallEdge {
  /** Index into the file's symbols; -1 outside any function. */
  from: number;
  name: string;
  line: number;
}

export interface Import {
  /** As written: `./store.ts`, `..models`, `crate::net::tcp`, `example.org/app/doc`. */
  specifier: string;
  line: number;
}

/** A file's tokens without comments and spacing: each one's hash, and its line. */
export interface Tokens {
  hashes: Uint32Array;
  lines: Uint32Array;
}

/** What one parse gives. It depends on the blob and the language alone, never on the path. */
export interface ParsedSource {
  hasErrors: boolean;
  symbols: SymbolFact[];
  calls: CallEdge[];
  imports: Import[];
  tokens: Tokens;
}

export type Extract = (language: Language, source: string) => Promise<ParsedSource>;

export interface ManifestDep {
  /** The manifest. */
  path: string;
  ecosystem: 'cargo' | 'npm' | 'python' | 'go';
  /** `publishes`: the manifest's own package, with its version as `requirement`. */
  role: 'requires' | 'publishes';
  name: string;
  requirement: string;
}
