import { EventEmitter } from 'node:events';
import type { RepopulateAnswer } from '../../shared/contract/jobs.ts';
import type { RepopulateProgress } from '../../shared/contract/ledger.ts';
import { plural } from '../../shared/describe.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import type { Gates } from '../jera/gates.ts';
import type { EndStatus, Origin, JobRows } from '../jera/job-rows.ts';
import type { Worker } from '../jera/worker.ts';
import type { CellRef } from './cells.ts';
import type { Chain } from './chain.ts';
import { freshnessOf } from './freshness.ts';
import { type Settling, watchSettling } from './settle.ts';
import { type Standing, WHOLE_WORKSPACE } from './standing.ts';

interface Run {
  jobId: number;
  repo: string | null;
  by: string;
  repos: string[];
  epoch: number;
  settling: Settling;
  ended: PromiseWithResolvers<undefined>;
}

interface Parts {
  writer: ControlWriter;
  rows: JobRows;
  gates: Gates;
  worker: Worker<CellRef>;
  standing: Standing;
  chain: Chain;
}

/** Repopulate. Its lock is `#run` and nothing else, so no fetch, republish, fold or hold can refuse it. */
export class Repopulator extends EventEmitter<{ changed: [] }> {
  readonly #parts: Parts;
  #run: Run | null = null;

  constructor(parts: Parts) {
    super();
    this.#parts = parts;
  }

  get progress(): RepopulateProgress | null {
    if (this.#run === null) return null;
    const { jobId, repo, by, repos, settling } = this.#run;
    return {
      jobId,
      repo,
      by,
      settled: settling.settled(),
      total: repos.length * this.#parts.standing.folds.length,
    };
  }

  /** `repo` is null for the whole workspace. */
  start(repo: string | null, operator: string): RepopulateAnswer {
    if (this.#run !== null) return { accepted: false, runningJobId: this.#run.jobId };
    const { standing, writer, rows, gates, chain } = this.#parts;
    const origin: Origin = { cause: 'operator', operator };
    const key = ['repopulate', standing.workspace.name, ...(repo === null ? [] : [repo])].join(':');
    const epoch = standing.nextEpoch();
    // The new epoch makes every stamp stale, that of a fold in flight too, whatever happens next.
    // The old rows stay readable until each fold replaces its own.
    const jobId = writer.commit(() => {
      writer.write(() =>
        writer.db.prepare('REPLACE INTO epochs VALUES (?, ?)').run(repo ?? WHOLE_WORKSPACE, epoch),
      );
      return rows.begin({ kind: 'repopulate', key, repo }, origin);
    });
    standing.setEpoch(repo ?? WHOLE_WORKSPACE, epoch);

    const repos = repo === null ? standing.repos() : [repo];
    chain.retry(
      repos.flatMap((name) => standing.cellsOf(name)),
      origin,
    );
    const settling = watchSettling(this.#parts, repos);
    const run: Run = { jobId, repo, by: operator, repos, epoch, settling, ended: Promise.withResolvers() };
    this.#run = run;
    this.emit('changed');
    void settling.done.then(() => this.#conclude(run));
    return { accepted: true, jobId, heldBy: gates.hold };
  }

  /** Frees the lock. The cells are still folded, since the epoch has moved. */
  cancel(jobId: number, reason: string): boolean {
    if (this.#run?.jobId !== jobId) return false;
    this.#end(this.#run, 'cancelled', reason);
    return true;
  }

  /** Null if that job is not the running Repopulate. */
  whenEnded(jobId: number): Promise<void> | null {
    return this.#run?.jobId === jobId ? this.#run.ended.promise : null;
  }

  stop(): void {
    if (this.#run !== null) this.#end(this.#run, 'stopped', 'The engine was stopped.');
  }

  #conclude(run: Run): void {
    if (this.#run !== run) return;
    const { standing } = this.#parts;
    const cells = standing.workspace.members
      .filter((member) => run.repos.includes(member.name))
      .flatMap((member) => freshnessOf(standing, member));
    const failed = cells.filter(({ state }) => state === 'failed').length;
    const missing = cells.filter(
      ({ cell, state }) => state !== 'failed' && standing.stampOf(cell)?.basis.epoch !== run.epoch,
    ).length;
    const shortfall = [
      failed > 0 ? `${plural(failed, 'cell')} failed.` : [],
      missing > 0 ? `${plural(missing, 'cell')} could not be built: the ledger says why.` : [],
    ].flat();
    this.#end(run, failed > 0 ? 'failed' : 'done', shortfall.join(' ') || null);
  }

  #end(run: Run, status: EndStatus, reason: string | null): void {
    if (this.#run !== run) return;
    this.#run = null;
    run.settling.stop();
    this.#parts.rows.end(run.jobId, status, reason);
    run.ended.resolve(undefined);
    this.emit('changed');
  }
}
