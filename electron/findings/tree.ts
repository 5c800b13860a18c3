import type { Row } from '../../shared/contract/lenses.ts';
import type { Earlier, Fixtures, Fold, RowOf } from '../facts/define-fold.ts';
import type { File, HeadTable, OfFile, RawTables } from '../facts/raw-tables.ts';
import type { CallEdge, Lines, SymbolFact, Tokens } from '../facts/source-facts.ts';
import { memoize, remembered } from '../feeds/memoize.ts';
import { isProductCode } from '../feeds/product-code.ts';
import type { RuleSettings } from '../workspace/finding-settings.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** All that decides a member's findings, besides its commits. */
export interface Terms {
  repo: string;
  exclude: readonly string[];
  fixtures: Fixtures;
  rules: RuleSettings;
  lenses: Workspace['lenses'];
}

export type Tables = Pick<RawTables, HeadTable>;

/** A file, with its facts if it was parsed. */
export interface Source {
  file: File;
  symbols?: OfFile<readonly SymbolFact[]>;
  calls?: readonly CallEdge[];
  tokens?: Tokens;
}

/** By a fold's name: what it last read and gave, in any of a member's trees. */
export type FoldMemory = Map<string, { inputs: unknown[]; rows: readonly Row[]; memory: unknown }>;

/** The rules ask this of every file of every tree. */
const productPaths = memoize<Terms, Map<string, boolean>>(() => new Map());

const NO_TOKENS = new Uint32Array();
const NO_ROWS: readonly Row[] = [];

/** A member at one commit: its raw tables, and the rows of whichever folds are asked for. */
export class Tree {
  /** Null before the first commit. */
  readonly commit: string | null;
  readonly tables: Tables;
  readonly terms: Terms;
  readonly sources = new Map<string, Source>();
  readonly #memory: FoldMemory;
  readonly #rows = new Map<string, readonly Row[]>();

  constructor(commit: string | null, tables: Tables, terms: Terms, memory: FoldMemory) {
    this.commit = commit;
    this.tables = tables;
    this.terms = terms;
    this.#memory = memory;
    for (const file of tables.files) this.sources.set(file.path, { file });
    const sourceOf = ({ path }: { path: string }): Source => this.sources.get(path) as Source;
    for (const row of tables.symbol_facts) sourceOf(row).symbols = row;
    for (const row of tables.call_edges) sourceOf(row).calls = row.facts;
    for (const row of tables.tokens) sourceOf(row).tokens = row.facts;
  }

  /** As the fold gives them, so without the columns that are worked out when read. A feed of history has none. */
  rowsOf<F extends Fold>(fold: F): readonly RowOf<F['columns'] & NonNullable<F['hidden']>>[] {
    const rows = this.#rows.get(fold.name) ?? this.#fold(fold);
    this.#rows.set(fold.name, rows);
    return rows as never;
  }

  isProduct(path: string): boolean {
    return remembered(productPaths(this.terms), path, () => isProductCode(path, this.terms.fixtures));
  }

  /** The hashes of the tokens on these lines. */
  tokensIn(path: string, { line, endLine }: Lines): Uint32Array {
    const tokens = this.sources.get(path)?.tokens;
    return tokens?.hashes.subarray(firstFrom(tokens, line), firstFrom(tokens, endLine + 1)) ?? NO_TOKENS;
  }

  #fold(fold: Fold): readonly Row[] {
    if (fold.inputs.includes('commits')) return NO_ROWS;
    const input = Object.fromEntries<unknown>([
      ...fold.inputs.map((table) => [table, this.tables[table as HeadTable]] as const),
      ...fold.feeds.map((feed) => [feed.name, this.rowsOf(feed as Fold)] as const),
    ]);
    const inputs = Object.values(input);
    const last = this.#memory.get(fold.name);
    if (last?.inputs.every((table, at) => table === inputs[at])) return last.rows;

    const { lenses, fixtures } = this.terms;
    const params = { ...(lenses[fold.name]?.params ?? fold.params?.parse({})), fixtures };
    const earlier: Earlier<Row, unknown> = {
      commits: 0,
      paths: new Set(),
      rows: () => [],
      memory: last?.memory,
    };
    const folded = fold.fold(input as never, params as never, earlier as never);
    const rows = [...folded.rows];
    this.#memory.set(fold.name, { inputs, rows, memory: folded.memory });
    return rows;
  }
}

/** The index of the first token on this line or a later one. */
export function firstFrom({ lines }: Tokens, line: number): number {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle] as number) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}
