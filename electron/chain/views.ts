import type { QueueEntry, QueueView } from '../../shared/contract/jobs.ts';
import type { Cell, CellDetail } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';
import type { LiveJob } from '../jera/live-job.ts';
import type { CellRef } from './cells.ts';
import type { Chain } from './chain.ts';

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
function estimateDrainMs({ worker, standing, clock }: Chain): number | null {
  const jobs = worker.liveJobs().filter((job) => job.retry === null);
  const known = [...standing.lastDurationsMs.values()];
  if (jobs.length === 0) return 0;
  if (known.length === 0) return null;
  const meanMs = known.reduce((sum, ms) => sum + ms, 0) / known.length;
  const leftMs = (job: LiveJob<CellRef>): number =>
    Math.max(
      0,
      (standing.lastDurationOf(job.work) ?? meanMs) - (clock.now() - (job.startedAtMs ?? clock.now())),
    );
  return Math.round(jobs.reduce((sum, job) => sum + leftMs(job), 0));
}

export function queueViewOf(chain: Chain): QueueView {
  const { worker, gates, standing } = chain;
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
    drainMs: estimateDrainMs(chain),
    totals: { ...worker.totals, deferredMs: gates.deferredMs },
  };
}

/** `line` is the member's cells in the ledger. */
export function cellDetailOf(
  { standing, worker }: Chain,
  ref: CellRef,
  cell: Cell,
  line: readonly Cell[],
): CellDetail {
  const now = standing.basisOf(ref);
  const folded = standing.stampOf(ref)?.basis;
  const snapshots = standing.publications.get(ref.repo)?.snapshots;
  const inputs = (part: 'inputs' | 'across'): CellDetail['inputs'] =>
    Object.entries(now[part]).map(([table, snapshotId]) => ({
      table,
      repo: part === 'inputs' ? ref.repo : null,
      snapshotId,
      foldedSnapshotId: folded?.[part][table] ?? null,
      movedAtCommit: part === 'inputs' ? (snapshots?.[table]?.head ?? null) : null,
    }));
  const job = worker.jobOf(ref.key);
  return {
    cell,
    inputs: [...inputs('inputs'), ...inputs('across')],
    waitsFor: line
      .filter(({ name, state }) => name in now.inputs && state !== 'current')
      .map(({ name }) => name),
    queuePlace: job !== undefined && cell.activity === 'queued' ? worker.inRunOrder().indexOf(job) + 1 : null,
    retryAt: toIso(job?.retry?.atMs ?? null),
    jobId: job?.id ?? null,
  };
}
