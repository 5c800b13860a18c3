import { setImmediate } from 'node:timers/promises';
import { type Clock, systemClock } from '../../shared/clock.ts';
import type { Connection } from '../../shared/contract.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { checkWebhookEnvironment } from '../alerts/endpoints.ts';
import { explainControlError } from '../control/claim-control.ts';
import {
  type Occupant,
  type Role,
  isLongLived,
  lockDataFolder,
  readOccupant,
  resolveDataDir,
} from '../control/data-folder.ts';
import { FOLDS } from '../lenses/folds.ts';
import { openLog, silentLog } from '../monitoring/log.ts';
import type { Address } from '../monitoring/metrics-server.ts';
import { listenOnSocket } from '../transport/control-socket.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { type Parts, assemble } from './assemble.ts';

export interface EngineOptions {
  workspaceFile: string;
  dataDir?: string;
  role: Role;
  clock?: Clock;
  /** Gets the log as well. */
  logTo?: NodeJS.WritableStream;
  /** Where to serve /metrics and /healthz. */
  metrics?: Address;
  /** A short-lived host has the data folder, and the start waits for it. */
  onWait?(occupant: Occupant): void;
  /** For the top of the ledger: why the engine before it stopped. */
  notice?: string;
}

export interface Engine extends Pick<Parts, 'core'> {
  connect(operator: string, options?: { window?: boolean }): Connection;
  stop(): Promise<void>;
  /** Resolves to why, if the engine stops by itself: its lock or its control.db was deleted or replaced. */
  lost: Promise<ConsoleError>;
}

/** Takes the data folder and starts an engine on it. The Electron main process and the CLI host the same one. */
export async function startEngine({
  workspaceFile,
  role,
  clock = systemClock,
  ...options
}: EngineOptions): Promise<Engine> {
  const workspace = readWorkspaceFile(workspaceFile, FOLDS);
  const dataDir = resolveDataDir(options.dataDir, workspace.name);
  const longLived = isLongLived(role);
  if (role === 'serve') checkWebhookEnvironment(workspace);

  // What has been started is stopped in reverse order, also when a later step fails.
  const started = new AsyncDisposableStack();
  let isLost = false;
  try {
    const lock = await lockDataFolder(dataDir, { role, workspaceFile: workspace.file }, options.onWait);
    started.defer(() => lock.release());
    const { log, close } = longLived ? openLog(dataDir, options.logTo) : silentLog();
    started.defer(close);
    started.defer(() => log.info('stopped'));

    const loss = Promise.withResolvers<ConsoleError>();
    const { core, writer, chainParts, switchboard, files, builds } = await assemble(
      { workspace, dataDir, role, clock, log, lock, notice: options.notice ?? null, onLoss: loss.resolve },
      started,
    );
    if (role !== 'verb') {
      const socket = await listenOnSocket(dataDir, switchboard, log);
      const stopWatch = files.start(async () => {
        await socket.mend();
        if (readOccupant(dataDir)?.socket !== socket.path) lock.announce(socket.path);
      });
      started.defer(async () => {
        await stopWatch();
        await socket.close(!longLived && !isLost);
      });
      lock.announce(socket.path);
    }
    if (longLived) {
      // Starts the query thread, so that the first pane to be opened does not wait for it.
      const warmUp = core.connect('engine');
      warmUp.request('lenses.list', {}).then(warmUp.close, warmUp.close);
    }
    if (options.metrics !== undefined) {
      const { serveMetrics } = await import('../monitoring/metrics-server.ts');
      const { createMetrics } = await import('../monitoring/metrics.ts');
      const { addFindingsMetrics } = await import('../monitoring/findings-metrics.ts');
      const registry = createMetrics({ ...core, ...chainParts, builds });
      addFindingsMetrics(registry, core);
      const writeError = (): string | null => files.loss()?.message ?? writer.error;
      started.use(await serveMetrics({ registry, log, writeError }, options.metrics));
    }
    log.info({ workspace: workspace.name, dataDir, members: workspace.members.length }, 'started');

    let stopped: Promise<void> | undefined;
    const stop = (): Promise<void> => (stopped ??= started.disposeAsync());
    const lost = loss.promise.then(async (error) => {
      isLost = true;
      log.error(error.message);
      // The request that met the loss is answered first.
      await setImmediate();
      return stop().then(
        () => error,
        (cause: unknown) =>
          new ConsoleError('failed', `${error.message} But stopping failed: ${messageOf(cause)}`),
      );
    });
    return {
      core,
      connect: (operator, connectOptions) => switchboard.connect(operator, connectOptions),
      stop,
      lost,
    };
  } catch (error) {
    await started.disposeAsync().catch(() => undefined);
    throw explainControlError(error, dataDir);
  }
}
