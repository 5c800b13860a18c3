import type { Logger } from 'pino';
import type { Clock } from '../../shared/clock.ts';
import type { Connection, EngineEvent } from '../../shared/contract.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import type { Database } from '../sqlite/database.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What alerts and scheduled jobs need of the engine that runs them. */
export interface AlertHost {
  clock: Clock;
  control: Database;
  log: Logger;
  /** False in a host that lives for one verb: it starts no loop and raises no alert. */
  longLived: boolean;
  /** The last good workspace file. */
  workspace(): Workspace;
  ledger(): Ledger;
  emit(event: EngineEvent): void;
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** How many windows are attached and would show a notification. */
  windows(): number;
  /** A connection to this engine, with all its requests. */
  connect(operator: string): Connection;
}

/** Makes requests of the engine in an operator's name. */
export async function ask<T>(
  host: AlertHost,
  operator: string,
  request: (engine: Connection) => Promise<T>,
): Promise<T> {
  const connection = host.connect(operator);
  try {
    return await request(connection);
  } finally {
    connection.close();
  }
}
