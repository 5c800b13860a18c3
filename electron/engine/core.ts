import type { Logger } from 'pino';
import type { Clock } from '../../shared/clock.ts';
import type { Connection, EngineEvent } from '../../shared/contract.ts';
import type { Handlers, RequestShapes } from '../../shared/contract/define.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import type { Database } from '../sqlite/database.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Who sent a request. */
export interface Caller {
  operator: string;
  /** Aborted when their connection closes. */
  signal: AbortSignal;
}

/** What the engine lends to the features that are built on it: snapshots, alerts, metrics. */
export interface Core {
  clock: Clock;
  control: Database;
  dataDir: string;
  log: Logger;
  /** False in a host that lives for one verb: it starts no loop and raises no alert. */
  longLived: boolean;
  /** The last good workspace file. */
  workspace(): Workspace;
  /** The ledger as of now. Every later change is recorded at a later instant than its `takenAt`. */
  ledger(): Ledger;
  emit(event: EngineEvent): void;
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** How many windows are attached and would show a notification. */
  windows(): number;
  /** A line to this engine, with all its requests. */
  connect(operator: string): Connection;
}

export interface Feature<Shapes extends RequestShapes> {
  handlers: Handlers<Shapes, Caller>;
  stop(): void | Promise<void>;
}
