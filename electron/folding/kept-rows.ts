import type { Row } from '../../shared/contract/lenses.ts';
import { comparePaths } from '../facts/compare-paths.ts';
import type { Key } from '../facts/define-fold.ts';

/** A copy in memory of a cell's stored rows. A row stays the same object for as long as it is stored. */
export class KeptRows {
  readonly #byKey: Map<Key, readonly Row[]>;
  #keys: Key[] | null = null;
  #all: Row[] | null = null;

  constructor(byKey = new Map<Key, readonly Row[]>()) {
    this.#byKey = byKey;
  }

  /** In order of key. It is the same array until a row changes. */
  all(): readonly Row[] {
    this.#keys ??= this.keys().sort((a, b) =>
      typeof a === 'number' ? a - Number(b) : comparePaths(a, String(b)),
    );
    if (this.#all === null) {
      this.#all = [];
      for (const key of this.#keys) for (const row of this.read(key)) this.#all.push(row);
    }
    return this.#all;
  }

  keys(): Key[] {
    return [...this.#byKey.keys()];
  }

  read(key: Key): readonly Row[] {
    return this.#byKey.get(key) ?? [];
  }

  replace(key: Key, rows: readonly Row[]): void {
    this.#all = null;
    if (rows.length === 0 || !this.#byKey.has(key)) this.#keys = null;
    if (rows.length === 0) this.#byKey.delete(key);
    else this.#byKey.set(key, rows);
  }
}
