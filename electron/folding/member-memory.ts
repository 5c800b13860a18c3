import { LRUCache } from 'lru-cache';
import type { HeadTables } from '../warehouse/head-tables.ts';
import type { KeptRows } from './kept-rows.ts';

/** For all members together. The 20 public repositories of the benchmark take under half of it. */
const MAX_BYTES = 192 * 2 ** 20;
// Rough, with what the fold remembers of it.
const ROW_BYTES = 300;

export type Tables = Pick<HeadTables, 'read' | 'readPaths' | 'bytes'>;

/** What the fold thread keeps of one member between folds. Losing it costs time, and changes no row. */
export interface MemberMemory {
  epoch: number;
  tables: Tables;
  /** Both are by the fold's name. */
  rows: Map<string, KeptRows>;
  folds: Map<string, unknown>;
}

export class MemberMemories {
  readonly #openTables: () => Tables;
  readonly #byRepo = new LRUCache<string, MemberMemory>({ maxSize: MAX_BYTES });
  /** The small tables that are read across members. They stay apart, so that reading them all evicts nobody. */
  readonly #across = new Map<string, Tables>();
  #acrossEpoch = 0;

  constructor(openTables: () => Tables) {
    this.#openTables = openTables;
  }

  /** Nothing from before a Repopulate is in it. */
  of(repo: string, epoch: number): MemberMemory {
    const known = this.#byRepo.get(repo);
    return known?.epoch === epoch
      ? known
      : { epoch, tables: this.#openTables(), rows: new Map(), folds: new Map() };
  }

  across(repo: string, epoch: number): Tables {
    if (epoch > this.#acrossEpoch) this.#across.clear();
    this.#acrossEpoch = Math.max(this.#acrossEpoch, epoch);
    const tables = this.#across.get(repo) ?? this.#openTables();
    this.#across.set(repo, tables);
    return tables;
  }

  /** Weighs it again, and forgets the members that were folded longest ago. One that is too large is kept, alone. */
  keep(repo: string, memory: MemberMemory): void {
    const bytes = memory.rows
      .values()
      .reduce((sum, rows) => sum + rows.all().length * ROW_BYTES, memory.tables.bytes);
    this.#byRepo.delete(repo);
    this.#byRepo.set(repo, memory, { size: Math.min(bytes + 1, MAX_BYTES) });
  }
}
