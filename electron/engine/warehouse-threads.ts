import { existsSync, renameSync, rmSync } from 'node:fs';
import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import type { Derived } from '../chain/chain.ts';
import type { ChangeTasks } from '../changes/change-thread.ts';
import type { ChangeTask, Left } from '../changes/change-worker.ts';
import type { ChangeWork } from '../changes/member-changes.ts';
import { pinFile } from '../control/pin-file.ts';
import type { FoldOutcome, FoldTask } from '../folding/fold-cell.ts';
import type { FoldTasks, WarehouseState } from '../folding/fold-thread.ts';
import { MOST_REPUBLISHES } from '../members/lanes.ts';
import type { QueryTask, QueryTasks } from '../queries/query-thread.ts';
import type { Republish } from '../republish/republish-member.ts';
import type { RepublishTasks } from '../republish/republish-thread.ts';
import { type ThreadPool, openThreadPool } from '../threads/thread-pool.ts';
import type { Publication } from '../warehouse/publication.ts';
import { warehouseFile } from '../warehouse/warehouse.ts';

/** One stays warm for the next push. Each other holds on to the memory of its largest parse, so it goes soon. */
const PARSER_IDLE_MS = { oldest: 2 * MINUTE_MS, others: 3 * SECOND_MS };
/** Only the first build of a very large member leaves more, and the folds that follow it need that memory. */
const PARSER_IDLE_BYTES = 128 * 2 ** 20;
/** It holds the trees from which the next changes are quick to work out. */
const CHANGES_IDLE_MS = 15 * MINUTE_MS;

interface Pools {
  fold: ThreadPool<FoldTasks>;
  republish: ThreadPool<RepublishTasks>;
  query: ThreadPool<QueryTasks>;
  changes: ThreadPool<ChangeTasks>;
  /** Gives up their file, once, and says what happened to it. */
  abandon(what: string): void;
}

interface Options {
  dataDir: string;
  members(): string[];
  /** The file is damaged, deleted or replaced, so nothing that was known of it holds. */
  onLost(): void;
  /** What was left of it now has another name, and an empty warehouse stands in its place. */
  onSetAside(notice: string, state: WarehouseState): void;
}

/** The main thread's only way to warehouse.db: it never opens the file, so it never waits for its lock. */
export class WarehouseThreads implements Derived, ChangeWork {
  readonly #options: Options;
  #pools: Promise<Pools>;
  #closed = false;
  #setAsides = 0;
  /** Looks whether the file that the threads have open is still there. */
  #checkFile: (() => void) | null = null;

  constructor(options: Options) {
    this.#options = options;
    this.#pools = Promise.resolve(this.#openPools());
  }

  async prepare(): Promise<WarehouseState> {
    const attempt = this.#pools;
    const run = async (): Promise<WarehouseState> =>
      this.#prepare(await this.#pools, this.#options.members());
    return run().catch((error: unknown) => {
      if (this.#pools === attempt) throw error;
      return run();
    });
  }

  async fold(task: FoldTask, signal: AbortSignal): Promise<FoldOutcome> {
    return (await this.#pools).fold.run('fold', task, signal);
  }

  async collectParses(limit: number): Promise<number> {
    return (await this.#pools).fold.run('collectParses', limit);
  }

  async republish(task: Republish, signal: AbortSignal): Promise<Publication> {
    return (await this.#pools).republish.run('republish', task, signal);
  }

  async query(task: QueryTask): Promise<unknown> {
    return (await this.#pools).query.run('query', task);
  }

  async workOutChanges(task: ChangeTask, signal: AbortSignal): Promise<Left> {
    const { changes, republish } = await this.#pools;
    const left = await changes.run('work', task, signal);
    // Filling in the past takes minutes and a parser of its own, so no other is kept warm beside it.
    if (left === 'past') republish.rest();
    return left;
  }

  restChanges(): void {
    this.#pools.then(
      ({ changes }) => changes.rest(),
      () => undefined,
    );
  }

  /** Starts anew if the file was deleted or replaced: threads that have it open would go on with the old one. */
  checkFile(): void {
    this.#checkFile?.();
  }

  /** Answers once the new warehouse stands, if a damaged one is being set aside. */
  async timesSetAside(): Promise<number> {
    await this.#pools;
    return this.#setAsides;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#pools.then(closePools, () => undefined);
  }

  async #prepare(pools: Pools, members: string[]): Promise<WarehouseState> {
    const state = await pools.fold.run('prepare', members);
    const isLost = pinFile(warehouseFile(this.#options.dataDir));
    this.#checkFile = () => (isLost() ? pools.abandon('was deleted or replaced') : undefined);
    return state;
  }

  #openPools(): Pools {
    const { dataDir } = this.#options;
    let reported = false;
    const abandon = (what: string): void => {
      if (reported || this.#closed) return;
      reported = true;
      this.#setAsides += 1;
      this.#options.onLost();
      this.#pools = this.#setAside(pools, what);
      this.#pools.catch(() => undefined); // Each later call gets the error.
    };
    const onDamage = (message: string): void => abandon(`was damaged (${message})`);
    const pools: Pools = {
      abandon,
      fold: openThreadPool({
        entry: 'folding/fold-thread',
        dataDir,
        threads: 1,
        tasksPerThread: 1,
        onDamage,
      }),
      republish: openThreadPool({
        entry: 'republish/republish-thread',
        dataDir,
        // The lanes decide how many run. None shares its thread, since aborting it ends that.
        threads: MOST_REPUBLISHES,
        tasksPerThread: 1,
        idleMs: PARSER_IDLE_MS,
        maxIdleBytes: PARSER_IDLE_BYTES,
        onDamage,
      }),
      query: openThreadPool({ entry: 'queries/query-thread', dataDir, threads: 1, tasksPerThread: 4 }),
      changes: openThreadPool({
        entry: 'changes/change-thread',
        dataDir,
        threads: 1,
        tasksPerThread: 1,
        idleMs: { oldest: CHANGES_IDLE_MS, others: 0 },
        onDamage,
      }),
    };
    return pools;
  }

  async #setAside(damaged: Pools, what: string): Promise<Pools> {
    await closePools(damaged);
    const file = warehouseFile(this.#options.dataDir);
    const isThere = existsSync(file);
    if (isThere) renameSync(file, `${file}.damaged`);
    for (const ending of ['-wal', '-shm']) rmSync(file + ending, { force: true });
    const pools = this.#openPools();
    this.#options.onSetAside(
      `The warehouse ${what}, so it ${isThere ? `was set aside as ${file}.damaged and ` : ''}is rebuilt from the mirrors.`,
      await this.#prepare(pools, []),
    );
    return pools;
  }
}

async function closePools({ fold, republish, query, changes }: Pools): Promise<void> {
  await Promise.all([republish.close(), query.close(), changes.close()]);
  // Last, because only a last connection that can write folds the WAL into the file.
  await fold.close();
}
