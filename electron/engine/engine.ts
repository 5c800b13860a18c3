import { type Clock, systemClock } from '../../shared/clock.ts';
import type { Connection } from '../../shared/contract.ts';
import { checkWebhookEnvironment } from '../alerts/endpoints.ts';
import { explainControlError } from '../control/claim-control.ts';
import {
  type Occupant,
  type Role,
  isLongLived,
  lockDataFolder,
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
}

export interface Engine extends Pick<Parts, 'core'> {
  connect(operator: string, options?: { window?: boolean }): Connection;
  stop(): Promise<void>;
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
  try {
    const lock = await lockDataFolder(dataDir, { role, workspaceFile: workspace.file }, options.onWait);
    started.defer(() => lock.release());
    const { log, close } = longLived ? openLog(dataDir, options.logTo) : silentLog();
    started.defer(close);
    started.defer(() => log.info('stopped'));

    const { core, writer, chainParts, switchboard } = await assemble(
      { workspace, dataDir, role, clock, log },
      started,
    );
    if (role !== 'verb') {
      const socket = await listenOnSocket(dataDir, switchboard, log);
      started.defer(() => socket.close(!longLived));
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
      const registry = createMetrics({ ...core, ...chainParts });
      started.use(await serveMetrics({ registry, log, writeError: () => writer.error }, options.metrics));
    }
    log.info({ workspace: workspace.name, dataDir, members: workspace.members.length }, 'started');

    let stopped: Promise<void> | undefined;
    return {
      core,
      connect: (operator, connectOptions) => switchboard.connect(operator, connectOptions),
      stop: () => (stopped ??= started.disposeAsync()),
    };
  } catch (error) {
    await started.disposeAsync().catch(() => undefined);
    throw explainControlError(error, dataDir);
  }
}
