import type { Logger } from 'pino';
import type { Clock } from '../../shared/clock.ts';
import type { ConsoleError } from '../../shared/errors.ts';
import type { AlertHost } from '../alerts/alert-host.ts';
import { startAlerts } from '../alerts/alerts.ts';
import { checkWebhookEnvironment, webhookNotice } from '../alerts/endpoints.ts';
import { watchChanges } from '../alerts/watch-changes.ts';
import { type Builds, startBuilds } from '../builds/builds.ts';
import { LiveLedger } from '../chain/live-ledger.ts';
import { Notices } from '../chain/notices.ts';
import { ChangeKeeper } from '../changes/change-keeper.ts';
import { claimControl } from '../control/claim-control.ts';
import { ControlWriter } from '../control/control-writer.ts';
import { type DataFolderLock, type Role, isLongLived } from '../control/data-folder.ts';
import { guardControl } from '../control/guard-control.ts';
import { throttle } from '../dispatch/throttle.ts';
import { type Origin, pruneJobs } from '../jera/job-rows.ts';
import { stopOpenWork } from '../jera/orphans.ts';
import { FOLDS } from '../lenses/folds.ts';
import { versionSkew } from '../lenses/version-skew.ts';
import { memberWork } from '../members/member-work.ts';
import { createPoller } from '../members/poller.ts';
import { logActivity } from '../monitoring/log-activity.ts';
import { readLastLedger } from '../past/ledger-at.ts';
import { prunePast } from '../past/prune.ts';
import { recordLedger } from '../past/record-ledger.ts';
import { startSnapshots } from '../past/snapshots.ts';
import { Switchboard } from '../transport/switchboard.ts';
import { followWorkspaceFile } from '../workspace/follow-workspace-file.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type ChainParts, assembleChain } from './assemble-chain.ts';
import { chainHandlers } from './chain-handlers.ts';
import { changeHandlers } from './change-handlers.ts';
import { pauseHandlers } from './pause-handlers.ts';
import { queryHandlers } from './query-handlers.ts';
import { WarehouseThreads } from './warehouse-threads.ts';
import { type FileWatch, watchFiles } from './watch-files.ts';
import { workspaceHandlers } from './workspace-handlers.ts';

interface Setting {
  workspace: Workspace;
  dataDir: string;
  role: Role;
  clock: Clock;
  log: Logger;
  lock: DataFolderLock;
  /** What the engine before it lost. */
  notice: string | null;
  /** The engine has lost its lock or control.db, and must stop. */
  onLoss(error: ConsoleError): void;
}

export interface Parts {
  core: AlertHost;
  writer: ControlWriter;
  chainParts: ChainParts;
  switchboard: Switchboard;
  files: FileWatch;
  builds: Builds;
}

/** The composition root: builds every part on a locked data folder, and puts the way to stop it on `started`. */
export async function assemble(
  { workspace, dataDir, role, clock, log, lock, notice, onLoss }: Setting,
  started: AsyncDisposableStack,
): Promise<Parts> {
  const longLived = isLongLived(role);
  const logError = (error: unknown): void => {
    if (!started.disposed && error !== guard.loss()) log.error({ err: error }, 'unexpected error');
  };
  const switchboard = new Switchboard(logError);
  const notices = new Notices();
  notices.set('last engine', 'warning', notice);
  const control = claimControl(dataDir, workspace.name);
  const writer: ControlWriter = new ControlWriter(control, clock, {
    onErrorChanged: () =>
      notices.set('control', 'error', writer.error && `${writer.error} Its rows wait in memory.`),
    onLoss: (text) => notices.set('control loss', 'warning', text),
  });
  const guard = guardControl(dataDir, lock, writer);
  started.defer(() => guard.close());

  const jobsChanged = throttle(clock, () => switchboard.emit({ name: 'jobs.changed', payload: {} }));
  started.defer(() => jobsChanged.stop());
  const catchUp = (origin: Origin): void => {
    for (const repo of standing.repos()) keeper.catchUp(repo, origin).catch(logError);
  };
  const threads = new WarehouseThreads({
    dataDir,
    members: () => standing.repos(),
    onLost: () => standing.setWarehouse({ publications: [], stamps: [] }),
    onSetAside(text, state) {
      standing.setWarehouse(state);
      notices.set('warehouse', 'warning', text);
      if (role === 'verb') return;
      worker.retry(
        worker.liveJobs().flatMap(({ retry, work }) => (retry === null ? [] : work)),
        { cause: 'retry' },
      );
      catchUp({ cause: 'retry' });
    },
  });
  started.defer(() => threads.close());
  const parts: ChainParts = assembleChain({
    clock,
    writer,
    workspace,
    folds: FOLDS,
    derived: threads,
    work: memberWork({
      dataDir,
      threads,
      fetchTimeoutMs: () => standing.workspace.fetchTimeoutMs,
      onNotice: (text) => notices.set(text, 'warning', text),
    }),
    refresh: () => files.refresh(),
    onJobsChanged: () => jobsChanged.request(),
  });
  const { standing, worker, chain, keeper, repopulator } = parts;
  started.defer(() => keeper.stop());
  standing.setWarehouse(await threads.prepare());

  const ledger = new LiveLedger({
    ...parts,
    clock,
    inherited: readLastLedger(control),
    runsChain: role !== 'verb',
    notices,
    onChange: (payload) => switchboard.emit({ name: 'ledger.changed', payload }),
  });
  const changesChanged = throttle(clock, () => switchboard.emit({ name: 'changes.changed', payload: {} }));
  started.defer(() => changesChanged.stop());
  worker.on('ended', ({ work }, { status }) => {
    // Its rows are among the open findings.
    if (work.fold === versionSkew && status === 'done') changesChanged.request();
  });
  const changes = new ChangeKeeper({
    ...parts,
    clock,
    work: threads,
    isEager: longLived,
    onChanged: changesChanged.request,
  });
  const core: AlertHost = {
    clock,
    control,
    log,
    longLived,
    workspace: () => standing.workspace,
    ledger: () => ledger.now(),
    emit: (event) => switchboard.emit(event),
    subscribe: (listener) => switchboard.subscribe(listener),
    windows: () => switchboard.windows,
    connect: (operator) => switchboard.connect(operator),
  };
  const poller = createPoller(clock, keeper, logError);
  const noteWebhooks = (): void =>
    notices.set('webhooks', 'error', role === 'window' ? webhookNotice(standing.workspace) : null);
  noteWebhooks();
  let isStopping = false;
  const source = followWorkspaceFile({
    clock,
    folds: FOLDS,
    current: () => standing.workspace,
    check: (edited) => (role === 'serve' ? checkWebhookEnvironment(edited) : undefined),
    onProblem: (problem) => notices.set('workspace', 'error', problem),
    onEdit(edited) {
      if (isStopping) return;
      chain.setWorkspace(edited);
      noteWebhooks();
      switchboard.emit({ name: 'workspace.changed', payload: {} });
      if (role !== 'verb') catchUp({ cause: 'config' });
      if (longLived) poller.follow(edited);
    },
  });
  const builds = startBuilds({
    ...core,
    dataDir,
    notices,
    async fetch(repo, operator) {
      await keeper.fetch(repo, { cause: 'operator', operator });
      return standing.statusOf(repo).fetchTrouble?.message ?? null;
    },
  });
  started.defer(() => builds.stop());
  keeper.on('fetched', builds.look);
  const files = watchFiles({ clock, guard, threads, builds, source, onLoss, onError: logError });
  const recorder = recordLedger(core);
  started.defer(() => recorder.stop());
  started.defer(async () => {
    isStopping = true;
    poller.stop();
    changes.stop();
    repopulator.stop();
    chain.stop();
    switchboard.close();
    await keeper.stop();
    writer.write(() => stopOpenWork(control, clock.now(), 'The engine was stopped.'), 'stop');
    ledger.stop();
  });
  logActivity({ ...core, worker });

  if (role !== 'verb') {
    chain.start();
    catchUp({ cause: 'boot' });
  }
  const snapshots = startSnapshots(core);
  const alerts = startAlerts(core, {
    takeSnapshot: (folder) => snapshots.takeScheduled(folder),
    pruners: [
      (beforeMs, limit) => pruneJobs(control, beforeMs, limit),
      (beforeMs, limit) => prunePast(control, beforeMs, limit),
      (_, limit) => threads.collectParses(limit),
      (_, limit) => builds.prune(limit),
    ],
  });
  started.defer(() => alerts.stop());
  const queries = queryHandlers({ ...parts, clock, writer, threads, changes });
  switchboard.handlers = files.around({
    ...queries,
    ...changeHandlers({
      ...parts,
      clock,
      writer,
      changes,
      findFinding: (id, caller) => queries['findings.get']({ id }, caller),
      onChanged: changesChanged.request,
    }),
    ...chainHandlers({
      ...parts,
      clock,
      writer,
      ledger: core.ledger,
      timesSetAside: () => threads.timesSetAside(),
      refresh: files.refresh,
      looked: builds.looked,
    }),
    ...pauseHandlers({ ...parts, clock }),
    ...workspaceHandlers({ ...core, dataDir, keeper, reload: source.reload }),
    ...builds.handlers,
    ...snapshots.handlers,
    ...alerts.handlers,
  });
  if (longLived) {
    started.defer(watchChanges(core, alerts.findings).stop);
    poller.follow(workspace);
  }
  return { core, writer, chainParts: parts, switchboard, files, builds };
}
