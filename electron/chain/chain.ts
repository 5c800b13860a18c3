import type { Clock } from '../../shared/clock.ts';
import type { FoldOutcome, FoldTask } from '../folding/fold-cell.ts';
import { holdsRows } from '../folding/stamps.ts';
import type { Origin } from '../jera/job-rows.ts';
import type { Ending, LiveJob } from '../jera/live-job.ts';
import type { Worker } from '../jera/worker.ts';
import type { Publication } from '../warehouse/publication.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type CellRef, readsFeed } from './cells.ts';
import { freshnessOf } from './freshness.ts';
import type { Pushes } from './pushes.ts';
import type { Standing } from './standing.ts';

const REMOVED = 'It is no longer in the workspace file.';

/** The derived side of the warehouse. Calls take effect, and answer, in the order they were made. */
export interface Derived {
  fold(task: FoldTask, signal: AbortSignal): Promise<FoldOutcome>;
}

interface Parts {
  clock: Clock;
  standing: Standing;
  worker: Worker<CellRef>;
  derived: Derived;
  pushes: Pushes;
}

/** Joins jera to the cells: it says who submits what, and runs a cell's job. */
export class Chain {
  readonly #parts: Parts;
  #started = false;
  /** Tells `pushes` that the running job has ended. */
  #endJob: (hasFolded: boolean) => void = () => undefined;

  constructor(parts: Parts) {
    const { standing, worker, pushes } = parts;
    this.#parts = parts;
    worker.on('started', ({ work }) => (this.#endJob = pushes.startJob(work)));
    worker.on('ended', (job, ending) => this.#recordEnding(job, ending));
    worker.on('changed', (cell) => {
      if (cell !== undefined && worker.jobOf(cell.key) !== undefined) standing.setCancellation(cell, null);
      this.#reviewRunning();
    });
  }

  /** Until this is called nothing is submitted or folded, as a host that only records a verb's effect wants it. */
  start(): void {
    this.#started = true;
    this.#submitBehind({ cause: 'boot' });
    this.#parts.worker.start();
  }

  stop(): void {
    this.#started = false;
    this.#parts.worker.stop();
  }

  /**
   * Submits the member's whole chain, and not only what looks stale. If its inputs went from A to B and back to A while
   * a fold of B was running, the stamp of A looks right, but that fold is about to replace it.
   */
  republished(publication: Publication, origin: Origin): void {
    const { standing, worker, pushes } = this.#parts;
    const otherReaders = standing.setPublication(publication);
    const running = worker.running?.work;
    // Before `pushes` looks at its stamp, which may match by chance: the fold is about to replace it.
    if (running?.repo === publication.repo) standing.setConfirmed(running, false);
    pushes.published(publication.repo);
    this.#submit([...standing.cellsOf(publication.repo), ...otherReaders], origin);
  }

  setWorkspace(workspace: Workspace): void {
    const { standing, worker, pushes } = this.#parts;
    const running = worker.running?.work;
    const reposBefore = standing.repos();
    standing.setWorkspace(workspace);
    for (const repo of new Set(reposBefore).difference(new Set(standing.repos()))) pushes.forget(repo);
    const keys = new Set(standing.cells().map((cell) => cell.key));
    // The running fold may have begun under the old settings, and would leave a stamp that nothing else corrects.
    const successor = running && standing.cellsOf(running.repo).find((cell) => cell.fold === running.fold);
    this.#submitBehind({ cause: 'config' }, successor);
    for (const job of worker.liveJobs()) {
      if (!keys.has(job.key) && job.startedAtMs === null) worker.cancel(job, REMOVED);
    }
  }

  /** Submits these cells, also those that wait after a failure or were set aside. */
  retry(cells: readonly CellRef[], origin: Origin): void {
    if (this.#started) this.#parts.worker.retry(this.#published(cells), origin);
  }

  /** Submits the cells that are not current and have no job, such as those whose job was cancelled. */
  submitStranded(origin: Origin): void {
    const { standing, worker } = this.#parts;
    const stranded = standing.workspace.members
      .flatMap((member) => freshnessOf(standing, member))
      .filter(({ cell, state }) => state !== 'current' && worker.jobOf(cell.key) === undefined);
    this.#submit(
      stranded.map(({ cell }) => cell),
      origin,
    );
  }

  /** What the worker does for a job. */
  async run(cell: CellRef, signal: AbortSignal): Promise<FoldOutcome> {
    const { standing, clock, derived } = this.#parts;
    if (!standing.cellsOf(cell.repo).some(({ key }) => key === cell.key)) {
      return { status: 'skipped', reason: REMOVED, stamp: null };
    }
    const task = { ...standing.termsOf(cell), name: cell.fold.name, startedAtMs: clock.now() };
    const wasConfirmed = standing.isConfirmed(cell);
    const outcome = await derived.fold(task, signal);
    // A fold that was cut short may have left rows that a reader saw, and that the engine never heard of.
    const { stamp } = outcome;
    const rowsChanged =
      !wasConfirmed ||
      (stamp !== null && !holdsRows(standing.stampOf(cell), stamp.contentId, stamp.basis.epoch));
    standing.setStamp(cell, stamp);
    if (rowsChanged) {
      this.#submit(
        standing.cellsOf(cell.repo).filter((reader) => readsFeed(reader.fold, cell.fold)),
        { cause: 'feed' },
      );
    }
    return outcome;
  }

  #recordEnding({ work, startedAtMs }: LiveJob<CellRef>, { status, reason }: Ending): void {
    const { standing } = this.#parts;
    // A removed member's job read nothing, so a stamp that was unconfirmed still is.
    if (reason === REMOVED) return;
    if (status === 'done' || status === 'skipped') standing.setConfirmed(work, true);
    else if (startedAtMs !== null) standing.setConfirmed(work, false);
    if (status === 'cancelled' && reason !== null) standing.setCancellation(work, reason);
    if (startedAtMs !== null) this.#endJob(status === 'done');
  }

  /** A republish commits a moment before the engine hears of it, so the running fold may be reading newer inputs. */
  #reviewRunning(): void {
    const { standing, worker } = this.#parts;
    const cell = worker.running?.work;
    if (cell === undefined || !standing.isConfirmed(cell)) return;
    const mayHaveCommitted = (repo: string): boolean =>
      standing.activityOf(repo) === 'republishing' || standing.statusOf(repo).republishTrouble !== null;
    if (worker.rearmed || (cell.fold.across.length > 0 && standing.repos().some(mayHaveCommitted)))
      standing.setConfirmed(cell, false);
  }

  /** Submits every cell that is not current. */
  #submitBehind(origin: Origin, also?: CellRef): void {
    const { standing } = this.#parts;
    const behind = standing.workspace.members
      .flatMap((member) => freshnessOf(standing, member))
      .filter(({ cell, state }) => state !== 'current' || cell === also);
    this.#submit(
      behind.map(({ cell }) => cell),
      origin,
    );
  }

  #submit(cells: CellRef[], origin: Origin): void {
    if (this.#started) this.#parts.worker.submit(this.#published(cells), origin);
  }

  #published(cells: readonly CellRef[]): CellRef[] {
    return cells.filter((cell) => this.#parts.standing.publicationOf(cell.repo) !== undefined);
  }
}
