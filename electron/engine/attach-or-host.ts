import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE_MS } from '../../shared/time.ts';
import { EngineRunningError, isLongLived } from '../control/data-folder.ts';
import { type Link, attach } from '../transport/link.ts';
import { localOperator } from '../transport/stream-client.ts';
import type { EngineOptions } from './engine.ts';

// An engine that holds the lock and does not listen is starting or stopping.
const PATIENCE_MS = MINUTE_MS;
const RETRY_MS = 100;

/** Why an engine of this process stopped by itself. A window starts another at once, which must tell of it. */
const losses = new Map<string, string>();

export async function attachOrHost(options: EngineOptions): Promise<Link> {
  for (let waitedMs = 0; ; waitedMs += 2 * RETRY_MS) {
    try {
      return (await attach(options)) ?? (await host(options));
    } catch (error) {
      if (!(error instanceof EngineRunningError) || waitedMs > PATIENCE_MS) throw error;
      await sleep(RETRY_MS);
    }
  }
}

async function host(options: EngineOptions): Promise<Link> {
  // Loaded late, so that a verb which only attaches starts quickly.
  const { startEngine } = await import('./engine.ts');
  const folder = JSON.stringify([options.workspaceFile, options.dataDir]);
  const engine = await startEngine({ ...options, notice: losses.get(folder) });
  losses.delete(folder);
  void engine.lost.then(({ message }) => losses.set(folder, `${message} A new engine is running.`));
  const connection = engine.connect(localOperator(), { window: options.role === 'window' });
  const shortLived = !isLongLived(options.role);
  return {
    connection,
    engine: 'own',
    shortLived,
    clockOffsetMs: 0,
    warning: null,
    close: () => engine.stop(),
  };
}
