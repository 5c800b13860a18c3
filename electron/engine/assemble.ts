import type { Logger } from 'pino';
import type { Clock } from '../../shared/clock.ts';
import type { Notice } from '../../shared/contract/ledger.ts';
import { startAlerts } from '../alerts/alerts.ts';
import { checkWebhookEnvironment } from '../alerts/endpoints.ts';
import { Chain } from '../chain/chain.ts';
import { LiveLedger } from '../chain/live-ledger.ts';
import { Repopulator } from '../chain/repopulate.ts';
import { Standing } from '../chain/standing.ts';
import { claimControl } from '../control/claim-control.ts';
import { ControlWriter } from '../control/control-writer.ts';
import { type Role, isLongLived } from '../control/data-folder.ts';
import { throttle } from '../dispatch/throttle.ts';
import { Faults } from '../jera/faults.ts';
import { JobRows, type Origin, pruneJobs } from '../jera/job-rows.ts';
import { stopOpenWork, stopOrphans } from '../jera/orphans.ts';
import { FOLDS } from '../lenses/folds.ts';
import { MemberKeeper } from '../members/member-keeper.ts';
import { memberWork } from '../members/member-work.ts';
import { createPoller } from '../members/poller.ts';
import { logActivity } from '../monitoring/log-activity.ts';
import { readLastLedger } from '../past/ledger-at.ts';
import { pruneHistory } from '../past/prune.ts';
import { recordHistory } from '../past/record-ledger.ts';
import { startSnapshots } from '../past/snapshots.ts';
import { Switchboard } from '../transport/switchboard.ts';
import { workspaceSource } from '../workspace/follow-workspace-file.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { chainHandlers } from './chain-handlers.ts';
import type { Core } from './core.ts';
import { queryHandlers } from './query-handlers.ts';
import { WarehouseThreads } from './warehouse-threads.ts';
import { workspaceHandlers } from './workspace-handlers.ts';

interface Setting {
  workspace: Workspace;
  dataDir: string;
  role: Role;
  clock: Clock;
  log: Logger;
}

export interface Parts {
  core: Core;
  chain: Chain;
  switchboard: Switchboard;
}

/** The composition root: builds every part on a locked data folder, and puts the way to stop it on `started`. */
export async function assemble(
  { workspace, dataDir, role, clock, log }: Setting,
  started: AsyncDisposableStack,
): Promise<Parts> {
  const longLived = isLongLived(role);
  const logError = (error: unknown): void => {
    if (!started.disposed) log.error({ err: error }, 'unexpected error');
  };
  const switchboard = new Switchboard(logError);
  const notices = new Map<string, Notice>();
  const setNotice = (about: string, level: Notice['level'], text: string | null): void => {
    if (text === null) notices.delete(about);
    else notices.set(about, { level, text });
    chain.emit('changed', []);
  };

  const control = claimControl(dataDir, workspace.name);
  const writer = new ControlWriter(control, clock, () =>
    setNotice(
      'control',
      'error',
      writer.error && `Cannot write control.db: ${writer.error}. Free some space; its rows wait in memory.`,
    ),
  );
  started.defer(() => writer.close());
  stopOrphans(control, clock.now());

  const jobsChanged = throttle(clock, () => switchboard.emit({ name: 'jobs.changed', payload: {} }));
  started.defer(() => jobsChanged.stop());
  const rows = new JobRows(writer, clock, () => jobsChanged.request());
  const faults = new Faults(writer);
  const standing = new Standing(workspace, FOLDS, control, faults.byKey);
  const repos = (): string[] => [...standing.chains.keys()];
  const catchUp = (origin: Origin): void => {
    for (const repo of repos()) keeper.catchUp(repo, origin).catch(logError);
  };
  const threads = new WarehouseThreads({
    dataDir,
    members: repos,
    onSetAside(notice, state) {
      standing.setWarehouse(state);
      setNotice('warehouse', 'warning', notice);
      chain.emit('changed', repos());
      if (role === 'verb') return;
      chain.worker.retry(
        chain.worker.liveJobs().flatMap(({ retry, work }) => (retry === null ? [] : work)),
        { cause: 'retry' },
      );
      catchUp({ cause: 'retry' });
    },
  });
  started.defer(() => threads.close());
  const chain = new Chain({
    clock,
    writer,
    rows,
    faults,
    standing,
    derived: threads,
    machineBusy: () => keeper.machineBusy(),
  });
  chain.worker.on('changed', () => jobsChanged.request());
  const keeper: MemberKeeper = new MemberKeeper(
    chain,
    memberWork({
      dataDir,
      threads,
      fetchTimeoutMs: () => standing.workspace.fetchTimeoutMs,
      onNotice: (text) => setNotice(text, 'warning', text),
    }),
  );
  started.defer(() => keeper.stop());
  const repopulator = new Repopulator(chain);
  standing.setWarehouse(await threads.prepare());

  const ledger = new LiveLedger({
    chain,
    repopulator,
    inherited: readLastLedger(control),
    runsChain: role !== 'verb',
    notices: () => [...notices.values()],
    onChange: (payload) => switchboard.emit({ name: 'ledger.changed', payload }),
  });
  const core: Core = {
    clock,
    control,
    dataDir,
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
  const source = workspaceSource({
    current: () => standing.workspace,
    check: (edited) => (longLived ? checkWebhookEnvironment(edited) : undefined),
    onProblem: (problem) => setNotice('workspace', 'error', problem),
    onEdit(edited) {
      chain.setWorkspace(edited);
      switchboard.emit({ name: 'workspace.changed', payload: {} });
      if (!longLived) return;
      catchUp({ cause: 'config' });
      poller.follow(edited);
    },
  });
  const history = recordHistory(core);
  started.defer(() => history.stop());
  started.defer(async () => {
    poller.stop();
    repopulator.stop();
    chain.stop();
    switchboard.close();
    await keeper.stop();
    writer.write(() => stopOpenWork(control, clock.now(), 'The engine was stopped.'));
    ledger.stop();
  });
  logActivity(core, chain);

  if (role !== 'verb') {
    chain.start();
    catchUp({ cause: 'boot' });
  }
  const snapshots = startSnapshots(core);
  const alerts = startAlerts(core, {
    takeSnapshot: (folder) => snapshots.takeScheduled(folder),
    pruners: [
      (beforeMs, limit) => pruneJobs(control, beforeMs, limit),
      (beforeMs, limit) => pruneHistory(control, beforeMs, limit),
      (_, limit) => threads.collectParses(limit),
    ],
  });
  started.defer(() => snapshots.stop());
  started.defer(() => alerts.stop());
  switchboard.handlers = {
    ...queryHandlers(chain, threads),
    ...chainHandlers({
      chain,
      repopulator,
      keeper,
      ledger: core.ledger,
      timesSetAside: () => threads.timesSetAside(),
    }),
    ...workspaceHandlers(core, keeper, source.reload),
    ...snapshots.handlers,
    ...alerts.handlers,
  };
  if (longLived) {
    poller.follow(workspace);
    started.defer(source.watch());
  }
  return { core, chain, switchboard };
}
