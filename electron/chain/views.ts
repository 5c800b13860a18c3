import type { Clock } from '../../shared/clock.ts';
import type { QueueEntry, QueueView } from '../../shared/contract/jobs.ts';
import type { Cell, CellDetail } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';
import type { Gates } from '../jera/gates.ts';
import type { LiveJob } from '../jera/live-job.ts';
import type { Worker } from '../jera/worker.ts';
import type { CellRef } from './cells.ts';
import type { Standing } from './standing.ts';

interface Parts {
  clock: Clock;
  standing: Standing;
  gates: Gates;
  worker: Worker<CellRef>;
}

function entryOf({
  id,
  key,
  kind,
  work,
  origin,
  queuedAtMs,
  duplicates,
  retry,
}: LiveJob<CellRef>): QueueEntry {
  return {
    jobId: id,
    key,
    kind,
    repo: work.repo,
    name: work.fold.name,
    cause: origin.cause,
    queuedAt: toIso(queuedAtMs),
    duplicates,
    retryAt: toIso(retry?.atMs ?? null),
  };
}

/** A cell that was never folded is taken to last as long as the others do on average. */
function estimateDrainMs({ worker, standing, clock }: Parts): number | null {
  const jobs = worker.liveJobs().filter((job) => job.retry === null);
  const known = standing.lastDurationsMs();
  if (jobs.length === 0) return 0;
  if (known.length === 0) return null;
  const meanMs = known.reduce((sum, ms) => sum + ms, 0) / known.length;
  const leftMs = (job: LiveJob<CellRef>): number =>
    Math.max(
      0,
      (standing.stampOf(job.work)?.durationMs ?? meanMs) - (clock.now() - (job.startedAtMs ?? clock.now())),
    );
  return Math.round(jobs.reduce((sum, job) => sum + leftMs(job), 0));
}

export function queueViewOf(parts: Parts): QueueView {
  const { worker, gates, standing } = parts;
  const { running, rearmed } = worker;
  return {
    running: running && {
      ...entryOf(running),
      startedAt: toIso(running.startedAtMs ?? running.queuedAtMs),
      rearmed,
    },
    pending: worker.inRunOrder().map(entryOf),
    hold: gates.hold,
    defer: { maxDeferMs: standing.workspace.maxDeferMs, busySince: toIso(gates.busySinceMs) },
    drainMs: estimateDrainMs(parts),
    totals: { ...worker.totals, deferredMs: gates.deferredMs },
  };
}

/** `siblings` are the member's cells in the ledger. */
export function cellDetailOf(
  { standing, worker }: Parts,
  ref: CellRef,
  cell: Cell,
  siblings: readonly Cell[],
): CellDetail {
  const now = standing.basisOf(ref);
  const folded = standing.stampOf(ref)?.basis;
  const contents = standing.publicationOf(ref.repo)?.contents;
  const inputs = (part: 'inputs' | 'across'): CellDetail['inputs'] =>
    Object.entries(now[part]).map(([table, id]) => ({
      table,
      repo: part === 'inputs' ? ref.repo : null,
      snapshotId: id,
      foldedSnapshotId: folded?.[part][table] ?? null,
      movedAtCommit: part === 'inputs' ? (contents?.[table]?.head ?? null) : null,
    }));
  const job = worker.jobOf(ref.key);
  return {
    cell,
    inputs: [...inputs('inputs'), ...inputs('across')],
    waitsFor: siblings
      .filter(({ name, state }) => name in now.inputs && state !== 'current')
      .map(({ name }) => name),
    queuePlace: job !== undefined && cell.activity === 'queued' ? worker.inRunOrder().indexOf(job) + 1 : null,
    retryAt: toIso(job?.retry?.atMs ?? null),
    jobId: job?.id ?? null,
  };
}
