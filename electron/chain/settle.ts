import type { LiveJob } from '../jera/live-job.ts';
import type { Worker } from '../jera/worker.ts';
import { type CellRef, cellId } from './cells.ts';
import type { Standing } from './standing.ts';

export interface Settling {
  settled(): number;
  /** Resolves when every cell has settled, or on `stop`. */
  done: Promise<void>;
  stop(): void;
}

/**
 * Watches these members' cells until each has settled once, which ends under endless pushes too. A cell has settled
 * when its feeds have, and then either a run of it has ended or none is coming: it is current, failed, blocked,
 * cancelled or removed.
 */
export function watchSettling(
  { standing, worker }: { standing: Standing; worker: Worker<CellRef> },
  repos: readonly string[],
): Settling {
  const open = new Set(repos.flatMap((repo) => standing.folds.map((fold) => cellId(repo, fold.name))));
  const total = open.size;
  const { promise, resolve } = Promise.withResolvers<undefined>();
  /** The running job, if it started after its feeds had settled. */
  let decisive: LiveJob<CellRef> | null = null;

  const feedsSettled = ({ repo, fold }: Pick<CellRef, 'repo' | 'fold'>): boolean =>
    fold.feeds.every((feed) => !open.has(cellId(repo, feed.name)));
  const onStarted = (job: LiveJob<CellRef>): void => {
    decisive = feedsSettled(job.work) ? job : null;
  };
  const onEnded = (job: LiveJob<CellRef>): void => {
    if (job === decisive) open.delete(cellId(job.work.repo, job.work.fold.name));
  };
  const review = (changed: readonly string[]): void => {
    for (const repo of changed) {
      standing.folds.forEach((fold, place) => {
        const key = standing.cellsOf(repo)[place]?.key;
        const activity = key === undefined ? 'idle' : worker.activityOf(key);
        const noRunComing = activity === 'idle' || activity === 'retrying';
        if (noRunComing && feedsSettled({ repo, fold })) open.delete(cellId(repo, fold.name));
      });
    }
    if (open.size === 0) stop();
  };
  const onChanged = (cell?: CellRef): void => review(cell === undefined ? [] : [cell.repo]);
  const stop = (): void => {
    worker.off('started', onStarted).off('ended', onEnded).off('changed', onChanged);
    resolve(undefined);
  };

  worker.on('started', onStarted).on('ended', onEnded).on('changed', onChanged);
  review(repos);
  return { settled: () => total - open.size, done: promise, stop };
}
