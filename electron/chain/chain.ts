import { EventEmitter } from 'node:events';
import type { Clock } from '../../shared/clock.ts';
import type { Cell } from '../../shared/contract/ledger.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import type { Faults } from '../jera/faults.ts';
import { Gates } from '../jera/gates.ts';
import type { JobRows, Origin } from '../jera/job-rows.ts';
import { Worker } from '../jera/worker.ts';
import type { Publication } from '../warehouse/publication.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type CellRef, cellId, readsFeed } from './cells.ts';
import type { FoldOutcome, FoldTask } from './fold-cell.ts';
import { freshnessOf } from './freshness.ts';
import type { Standing } from './standing.ts';

const REMOVED = 'It is no longer in the workspace file.';

/** The derived side of the warehouse. Calls take effect, and answer, in the order they were made. */
export interface Derived {
  fold(task: FoldTask, signal: AbortSignal): Promise<FoldOutcome>;
  clear(repos: string[]): Promise<void>;
}

export interface ChainOptions {
  clock: Clock;
  writer: ControlWriter;
  rows: JobRows;
  faults: Faults;
  standing: Standing;
  derived: Derived;
  machineBusy(): number | null;
}

/** Joins jera to the cells: it says who submits what, and runs a cell's job. */
export class Chain extends EventEmitter<{
  /** What the ledger says of these members, or of the chain itself, may have changed. */
  changed: [repos: readonly string[]];
  fetchFailed: [repo: string];
}> {
  readonly clock: Clock;
  readonly writer: ControlWriter;
  readonly rows: JobRows;
  readonly standing: Standing;
  readonly gates: Gates;
  readonly worker: Worker<CellRef>;
  readonly #options: ChainOptions;
  #started = false;

  constructor(options: ChainOptions) {
    super();
    this.setMaxListeners(0);
    const { clock, writer, rows, faults, standing } = options;
    this.#options = options;
    this.clock = clock;
    this.writer = writer;
    this.rows = rows;
    this.standing = standing;
    this.gates = new Gates({
      clock,
      writer,
      machineBusy: () => options.machineBusy(),
      maxDeferMs: () => standing.workspace.maxDeferMs,
    });
    this.worker = new Worker<CellRef>({
      clock,
      writer,
      rows,
      faults,
      gates: this.gates,
      run: (cell, signal) => this.#run(cell, signal),
      timeLimitMs: () => standing.workspace.foldTimeoutMs,
    });
    this.worker.on('ended', (job, { status, reason }) => {
      // Such a job never looked at the warehouse, so it settles no doubt.
      if (reason === REMOVED) return;
      if (status === 'done' || status === 'skipped') standing.inDoubt.delete(job.key);
      else if (job.startedAtMs !== null) standing.inDoubt.add(job.key);
      if (status === 'cancelled' && reason !== null) standing.cancellations.set(job.key, reason);
    });
    this.worker.on('changed', (cell) => {
      if (cell !== undefined && this.worker.jobOf(cell.key) !== undefined)
        standing.cancellations.delete(cell.key);
      this.#doubtRunning();
      this.emit('changed', cell === undefined ? [] : [cell.repo]);
    });
  }

  /** Until this is called nothing is submitted or folded, as a host that only records a verb's effect wants it. */
  start(): void {
    this.#started = true;
    this.#submitBehind({ cause: 'boot' });
    this.worker.start();
  }

  stop(): void {
    this.#started = false;
    this.worker.stop();
  }

  activityOf(key: string): Cell['activity'] {
    const job = this.worker.jobOf(key);
    if (job === undefined) return 'idle';
    if (job.retry !== null) return 'retrying';
    return job.startedAtMs === null ? 'queued' : 'running';
  }

  /** Not filtered by stamp: after inputs A, B, A with a fold running at B, the stamp looks right and is about to be wrong. */
  republished(publication: Publication, origin: Origin): void {
    const { standing } = this;
    const { repo, snapshots } = publication;
    const before = standing.publications.get(repo)?.snapshots;
    // A republish that failed may have committed all the same, and then the engine's copy says too little.
    const uncertain = standing.statusOf(repo).republishTrouble !== null;
    standing.publications.set(repo, publication);
    const crossReaders = standing
      .cells()
      .filter((cell) =>
        cell.fold.across.some((table) => uncertain || before?.[table]?.id !== snapshots[table]?.id),
      )
      .filter((cell) => cell.repo !== repo);
    this.#submit([...(standing.chains.get(repo) ?? []), ...crossReaders], origin);
    this.emit('changed', [repo, ...crossReaders.map((cell) => cell.repo)]);
  }

  setWorkspace(workspace: Workspace): void {
    const running = this.worker.running?.work;
    const reposBefore = [...this.standing.chains.keys()];
    this.standing.setWorkspace(workspace);
    const keys = new Set(this.standing.cells().map((cell) => cell.key));
    // The running fold may have begun under other terms, and would leave a stamp that nothing else corrects.
    const successor =
      running && this.standing.chains.get(running.repo)?.find((cell) => cell.fold === running.fold);
    this.#submitBehind({ cause: 'config' }, successor);
    for (const job of this.worker.liveJobs()) {
      if (!keys.has(job.key) && job.startedAtMs === null) this.worker.cancel(job, REMOVED);
    }
    this.emit('changed', [...reposBefore, ...this.standing.chains.keys()]);
  }

  /** Deletes these members' derived rows, then submits their chains: also if that failed, as the epoch has moved. */
  async rebuild(repos: string[], origin: Origin): Promise<void> {
    const { standing } = this;
    try {
      await this.#options.derived.clear(repos);
      for (const repo of repos)
        for (const { name } of standing.folds) standing.stamps.delete(cellId(repo, name));
    } finally {
      if (this.#started)
        this.worker.retry(this.#published(repos.flatMap((repo) => standing.chains.get(repo) ?? [])), origin);
      this.emit('changed', repos);
    }
  }

  /** A running fold reads the warehouse, which a republish changes a moment before the engine hears of it. */
  #doubtRunning(): void {
    const { standing, worker } = this;
    const cell = worker.running?.work;
    if (cell === undefined || standing.inDoubt.has(cell.key)) return;
    const othersUncertain = (): boolean =>
      [...standing.chains.keys()].some(
        (repo) =>
          standing.activities.get(repo) === 'republishing' || standing.statusOf(repo).republishTrouble,
      );
    if (!worker.rearmed && !(cell.fold.across.length > 0 && othersUncertain())) return;
    standing.inDoubt.add(cell.key);
    this.emit('changed', [cell.repo]);
  }

  async #run(cell: CellRef, signal: AbortSignal): ReturnType<Derived['fold']> {
    const { standing } = this;
    const siblings = (): CellRef[] => standing.chains.get(cell.repo) ?? [];
    if (!siblings().some(({ key }) => key === cell.key)) {
      return { status: 'skipped', reason: REMOVED, stamp: null };
    }
    const task = { ...standing.termsOf(cell), name: cell.fold.name, startedAtMs: this.clock.now() };
    const wasInDoubt = standing.inDoubt.has(cell.key);
    const outcome = await this.#options.derived.fold(task, signal);
    // A fold that was cut short may have left rows that a reader saw, and that the engine never heard of.
    const rowsChanged = outcome.stamp?.snapshotId !== standing.stampOf(cell)?.snapshotId || wasInDoubt;
    if (outcome.stamp === null) standing.stamps.delete(cellId(cell.repo, cell.fold.name));
    else standing.setStamp(outcome.stamp);
    if (rowsChanged) {
      this.#submit(
        siblings().filter((reader) => readsFeed(reader.fold, cell.fold)),
        { cause: 'feed' },
      );
    }
    return outcome;
  }

  /** Submits every cell that is not current. */
  #submitBehind(origin: Origin, also?: CellRef): void {
    const { standing } = this;
    const behind = standing.workspace.members
      .flatMap((member) => freshnessOf(standing, member))
      .filter(({ cell, state }) => state !== 'current' || cell === also);
    this.#submit(
      behind.map(({ cell }) => cell),
      origin,
    );
  }

  #submit(cells: CellRef[], origin: Origin): void {
    if (this.#started) this.worker.submit(this.#published(cells), origin);
  }

  #published(cells: CellRef[]): CellRef[] {
    return cells.filter((cell) => this.standing.publications.has(cell.repo));
  }
}
