import type { Columns, Fold, RowOf } from '../../electron/facts/define-fold.ts';
import type { History } from '../../electron/facts/history.ts';
import type { FileChange, RawTable, RawTables } from '../../electron/facts/raw-tables.ts';
import type { Connection } from '../../shared/contract.ts';

/** A member with commits, as the engine left it. */
export interface Member {
  repo: string;
  head: string;
  /** Its bare mirror. Only read it. */
  gitDir: string;
  /** The stored rows of a feed or a lens, in the fold's order. */
  rows<C extends Columns>(fold: Fold & { columns: C }): RowOf<C>[];
  table<T extends RawTable>(table: T): RawTables[T];
  history: History;
  /** A temporary folder with the head's files, but for the skipped ones. */
  checkout(): string;
}

/** The changes of each file at the head, by today's path, oldest first. */
export function changesByPath({ table }: Member): Map<string, FileChange[]> {
  return Map.groupBy(
    table('file_changes').filter(({ atHead }) => atHead),
    ({ path }) => path,
  );
}

export interface Context {
  members: readonly Member[];
  /** Asks the data folder, as a verb does where no engine runs. */
  request: Connection['request'];
  /** A lens's parameters in this workspace. */
  params<P>(fold: { name: string; params?: { parse(given: unknown): P } }): P;
  /** A new empty folder, removed when the command ends. */
  scratch(): string;
  /** Keeps slow answers of outside tools on disk, as JSON. The key must name all that the answer depends on. */
  cached<T>(key: string, compute: () => T): T;
}

export interface Disagreement {
  kind: string;
  example: string;
}

export interface Outcome {
  /** What was measured, a line a figure. */
  agreement: string[];
  disagreements: Disagreement[];
  /** Whether the check's own bar is met. */
  passed: boolean;
}

export interface Check {
  /** The lens, or the verb. */
  name: string;
  against: string;
  /** Programs that must be on PATH, or the check is not run. */
  needs?: string[];
  run(context: Context): Outcome | Promise<Outcome>;
}

export const UNEXPLAINED = 'unexplained';

/** "98 of 100 (98.0%)". It rounds down, so only all is 100%. */
export function share(part: number, whole: number): string {
  return `${part} of ${whole}${whole === 0 ? '' : ` (${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%)`}`;
}

/** For a check whose bar is that every difference has a known cause. */
export function exactOrExplained(what: string, compared: number, disagreements: Disagreement[]): Outcome {
  return {
    agreement: [`${share(compared - disagreements.length, compared)} ${what} are equal`],
    disagreements,
    passed: disagreements.every(({ kind }) => kind !== UNEXPLAINED),
  };
}
