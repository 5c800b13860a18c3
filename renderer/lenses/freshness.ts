import type { Cell, Ledger } from '../../shared/contract/ledger.ts';

/** The cells of a feed or a lens, for one member or for all. */
export function cellsOf(ledger: Ledger, name: string, repo: string | undefined): Cell[] {
  return ledger.cells.filter((cell) => cell.name === name && (repo === undefined || cell.repo === repo));
}

export interface Freshness {
  /** `unknown` if there is no cell, as in a workspace without members. */
  state: Cell['state'] | 'unknown';
  /** The cells that are not current, the worst first. */
  behind: Cell[];
}

const WORST_FIRST = ['failed', 'stale', 'missing'] as const;

/** Rows that lack some members are `stale`: only with no rows built at all is the whole `missing`. */
export function freshnessOf(cells: readonly Cell[]): Freshness {
  const behind = WORST_FIRST.flatMap((state) => cells.filter((cell) => cell.state === state));
  const worst = behind[0]?.state ?? (cells.length === 0 ? 'unknown' : 'current');
  return { state: worst === 'missing' && behind.length < cells.length ? 'stale' : worst, behind };
}

/** Changes when one of these cells' rows are written or deleted, and not with its state or activity. */
export function rowsVersion(cells: readonly Cell[]): string {
  return cells.map((cell) => `${cell.repo} ${cell.foldedGeneration} ${cell.foldedAt}`).join();
}
