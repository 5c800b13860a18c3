import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Clock } from '../../shared/clock.ts';
import { chain as chainShape, type Ledger } from '../../shared/contract/ledger.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { VERSION } from '../../shared/version.ts';
import type { Builds } from '../builds/builds.ts';
import type { CellRef } from '../chain/cells.ts';
import type { Gates } from '../jera/gates.ts';
import type { Worker } from '../jera/worker.ts';
import type { MemberKeeper } from '../members/member-keeper.ts';
import type { Workspace } from '../workspace/workspace.ts';

const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.5, 1, 2.5, 10, 30, 60, 300, 1200];

type Sample = number | [labels: Record<string, string>, value: number][];

export interface MetricSources {
  clock: Clock;
  gates: Gates;
  worker: Worker<CellRef>;
  keeper: MemberKeeper;
  builds: Pick<Builds, 'latest'>;
  workspace(): Workspace;
  ledger(): Ledger;
}

/** Dashboards rely on these names: add to them, and never rename one. */
export function createMetrics({
  clock,
  gates,
  worker,
  keeper,
  builds,
  workspace,
  ledger,
}: MetricSources): Registry {
  const registry = new Registry();
  const registers = [registry];

  /** A metric whose value the engine keeps anyway, read at each scrape. */
  const derive = (
    Kind: typeof Gauge | typeof Counter,
    name: string,
    help: string,
    labelNames: string[],
    read: () => Sample,
  ): void => {
    const metric: Gauge | Counter = new Kind({
      name,
      help,
      labelNames,
      registers,
      collect() {
        metric.reset();
        const sample = read();
        if (typeof sample === 'number') metric.inc(sample);
        else for (const [labels, value] of sample) metric.inc(labels, value);
      },
    });
  };
  const secondsSince = (time: string): number => Math.max(0, clock.now() - Date.parse(time)) / SECOND_MS;

  derive(
    Gauge,
    'nornir_info',
    'The workspace and the version that serves it.',
    ['workspace', 'version'],
    () => [[{ workspace: workspace().name, version: VERSION }, 1]],
  );
  derive(
    Gauge,
    'nornir_lenses_current',
    'Lenses that are current for every member.',
    [],
    () => ledger().lenses.current,
  );
  derive(Gauge, 'nornir_lenses', 'Lenses in the chain.', [], () => ledger().lenses.total);
  derive(
    Gauge,
    'nornir_target_lag_seconds',
    'The target_lag of the workspace file.',
    [],
    () => workspace().targetLagMs / SECOND_MS,
  );
  derive(
    Gauge,
    'nornir_member_stale_seconds',
    "Age of the member's oldest cell that is not current, or 0.",
    ['member'],
    () =>
      [...Map.groupBy(ledger().cells, (cell) => cell.repo)].map(([member, cells]) => [
        { member },
        Math.max(...cells.map(({ staleSince }) => (staleSince === null ? 0 : secondsSince(staleSince)))),
      ]),
  );
  derive(
    Gauge,
    'nornir_member_failing',
    '1 while the member cannot be fetched or republished.',
    ['member'],
    () => ledger().members.map(({ name, error }) => [{ member: name }, Number(error !== null)]),
  );
  derive(Gauge, 'nornir_cells', 'Cells by state.', ['state'], () =>
    ['current', 'stale', 'missing', 'failed'].map((state) => [
      { state },
      ledger().cells.filter((cell) => cell.state === state).length,
    ]),
  );
  derive(Gauge, 'nornir_chain_state', '1 for the state that the chain is in.', ['state'], () =>
    chainShape.shape.state.options.map((state) => [{ state }, Number(state === ledger().chain.state)]),
  );
  derive(Gauge, 'nornir_queue_depth', 'Jobs that have not started.', [], () => worker.queued);
  derive(
    Counter,
    'nornir_duplicates_total',
    'Submits that a queued or running job absorbed.',
    [],
    () => worker.totals.duplicates,
  );
  derive(
    Counter,
    'nornir_rearms_total',
    'Jobs queued because their key was submitted while it ran.',
    [],
    () => worker.totals.rearms,
  );
  derive(
    Counter,
    'nornir_deferred_seconds_total',
    'Time that the worker yielded to republishes.',
    [],
    () => gates.deferredMs / SECOND_MS,
  );

  derive(Gauge, 'nornir_binary_bytes', "The size of each binary's latest build.", ['member', 'binary'], () =>
    builds.latest().map(({ repo, name, fileBytes }) => [{ member: repo, binary: name }, fileBytes]),
  );

  const fetchErrors = new Map<string, number>();
  keeper.on('fetchFailed', (repo) => fetchErrors.set(repo, (fetchErrors.get(repo) ?? 0) + 1));
  derive(Counter, 'nornir_fetch_errors_total', 'Polls and fetches that failed.', ['member'], () =>
    workspace().members.map(({ name }) => [{ member: name }, fetchErrors.get(name) ?? 0]),
  );

  const timing = { buckets: BUCKETS_SECONDS, registers };
  const waits = new Histogram({
    name: 'nornir_job_wait_seconds',
    help: 'Time from joining the queue to starting.',
    labelNames: ['kind'],
    ...timing,
  });
  const folds = new Histogram({
    name: 'nornir_fold_seconds',
    help: 'Time that a fold took.',
    labelNames: ['name'],
    ...timing,
  });
  const jobs = new Counter({
    name: 'nornir_jobs_total',
    help: 'Feed and lens jobs that ended.',
    labelNames: ['kind', 'status'],
    registers,
  });
  const since = (ms: number): number => Math.max(0, clock.now() - ms) / SECOND_MS;
  worker.on('started', ({ kind, pendingSinceMs }) => waits.observe({ kind }, since(pendingSinceMs)));
  worker.on('ended', ({ kind, work, startedAtMs }, { status }) => {
    jobs.inc({ kind, status });
    if (status === 'done' && startedAtMs !== null)
      folds.observe({ name: work.fold.name }, since(startedAtMs));
  });
  return registry;
}
