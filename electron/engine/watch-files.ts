import type { Clock } from '../../shared/clock.ts';
import type { Caller } from '../../shared/contract/define.ts';
import type { ConsoleError } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';
import type { Builds } from '../builds/builds.ts';
import type { ControlGuard } from '../control/guard-control.ts';
import { DispatchLoop } from '../dispatch/dispatch-loop.ts';
import type { WorkspaceSource } from '../workspace/follow-workspace-file.ts';
import type { WarehouseThreads } from './warehouse-threads.ts';

const LOOK_MS = SECOND_MS;

type Handler = (params: never, caller: Caller) => unknown;

interface Parts {
  clock: Clock;
  guard: ControlGuard;
  threads: WarehouseThreads;
  builds: Pick<Builds, 'checkFile'>;
  source: WorkspaceSource;
  /** The engine must stop. */
  onLoss(error: ConsoleError): void;
  onError(error: unknown): void;
}

export interface FileWatch extends Pick<ControlGuard, 'loss'> {
  /** Throws if the engine has lost its lock or control.db, rebuilds a lost warehouse, and takes in the workspace file. */
  refresh(): Promise<void>;
  /** No request is answered from an old workspace file, or by a write to a deleted control.db. */
  around<H extends Record<string, Handler>>(handlers: H): H;
  /** Refreshes every second, and then calls `mend`. Returns the way to stop. */
  start(mend: () => Promise<void>): () => Promise<void>;
}

/** Notices when the files that the engine stands on are deleted or replaced. Each look is a few `stat` calls. */
export function watchFiles({ clock, guard, threads, builds, source, onLoss, onError }: Parts): FileWatch {
  const check = (): void => {
    const loss = guard.loss();
    if (loss !== null) {
      onLoss(loss);
      throw loss;
    }
    threads.checkFile();
    builds.checkFile();
  };
  const refresh = async (): Promise<void> => {
    check();
    await source.refresh();
  };
  const guarded =
    (handle: Handler): Handler =>
    async (params, caller) => {
      await refresh();
      try {
        caller.signal.throwIfAborted();
        return await handle(params, caller);
      } finally {
        check();
      }
    };
  return {
    loss: guard.loss,
    refresh,
    around: (handlers) =>
      Object.fromEntries(
        Object.entries(handlers).map(([method, handle]) => [method, guarded(handle)]),
      ) as never,
    start(mend) {
      const tick = (): Promise<boolean> =>
        refresh()
          .then(mend)
          .then(() => false);
      const loop = new DispatchLoop({
        clock,
        tick,
        intervalMs: LOOK_MS,
        maxIdleIntervalMs: LOOK_MS,
        onError,
      });
      loop.start();
      return () => loop.stop();
    },
  };
}
