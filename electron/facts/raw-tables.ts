import type { Author } from './authors.ts';
import type { ManifestDep } from './manifest-dep.ts';
import type { CallEdge, Import, SymbolFact, Tokens } from './source-facts.ts';

export type Language =
  | 'rust'
  | 'typescript'
  | 'tsx'
  | 'javascript'
  | 'vue'
  | 'svelte'
  | 'python'
  | 'go'
  | 'java'
  | 'csharp'
  | 'c'
  | 'cpp';

export interface Commit {
  id: string;
  /** Its own author, then those of its trailers, each once. */
  authors: readonly [Author, ...Author[]];
  /** Clamped to the years 1970 to 9999. */
  committedAtMs: number;
  subject: string;
  isMerge: boolean;
  /** `.git-blame-ignore-revs` lists it. */
  isIgnored: boolean;
}

export interface FileChange {
  /** Index into `commits`. */
  commit: number;
  /**
   * One number for a file's whole history, across renames. It is an identity only: a fold must not let its value
   * decide an order or reach a row.
   */
  file: number;
  /** Today's path if the file is at the head, else its last one. */
  path: string;
  /** Its path in that commit, under the folder in which a subtree merge put it. */
  pathThen: string;
  atHead: boolean;
  /** The file stays out of the lenses. One that is gone from the head is judged by its last path. */
  skipped: boolean;
  status: 'added' | 'modified' | 'renamed' | 'deleted';
  /** Null for a binary file. */
  added: number | null;
  deleted: number | null;
}

export type SkipReason =
  'excluded' | 'vendored' | 'generated' | 'minified' | 'binary' | 'oversized' | 'symlink' | 'submodule';

export interface File {
  path: string;
  blob: string;
  bytes: number | null;
  lines: number | null;
  language: Language | null;
  /** Why it stays out of the lenses. */
  skipped: SkipReason | null;
  /** What kept it from being read whole: syntax errors, a broken manifest. */
  problem: string | null;
}

/** Facts of one parsed file. It stays the same object from fold to fold while they hold: never change one. */
export interface OfFile<Facts> {
  path: string;
  language: Language;
  facts: Facts;
}

/** One member's raw tables as a fold sees them. Those of the head are in order of path. */
export interface RawTables {
  /** Parents before children, so the head is last. */
  commits: readonly Commit[];
  /** In the order of `commits`. */
  file_changes: readonly FileChange[];
  files: readonly File[];
  symbol_facts: readonly OfFile<readonly SymbolFact[]>[];
  call_edges: readonly OfFile<readonly CallEdge[]>[];
  imports: readonly OfFile<readonly Import[]>[];
  tokens: readonly OfFile<Tokens>[];
  manifest_deps: readonly ManifestDep[];
}

export type RawTable = keyof RawTables;
export type HistoryTable = 'commits' | 'file_changes';
export type HeadTable = Exclude<RawTable, HistoryTable>;
