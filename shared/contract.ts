import type { z } from 'zod';
import { alertEvents, alertRequests } from './contract/alerts.ts';
import { binaryEvents, binaryQueries, binaryRequests } from './contract/binaries.ts';
import { changeEvents, changeQueries, changeRequests } from './contract/changes.ts';
import { coderoomRequests } from './contract/coderoom.ts';
import { coverageRequests } from './contract/coverage.ts';
import { findingQueries, findingRequests } from './contract/findings.ts';
import { handoverRequests } from './contract/handover.ts';
import { impactRequests } from './contract/impact.ts';
import { chainRequests, jobEvents, jobRequests } from './contract/jobs.ts';
import { ledgerEvents, ledgerRequests } from './contract/ledger.ts';
import { lensRequests } from './contract/lenses.ts';
import { pastRequests } from './contract/past.ts';
import { pauseRequests } from './contract/pause.ts';
import { snapshotEvents, snapshotRequests } from './contract/snapshots.ts';
import { memberRequests, workspaceEvents, workspaceRequests } from './contract/workspace.ts';

/** Requests that only read the data folder. A query thread answers them or, with no engine, the CLI itself. */
export const queryRequests = {
  ...jobRequests,
  ...memberRequests,
  ...lensRequests,
  ...coverageRequests,
  ...coderoomRequests,
  ...impactRequests,
  ...binaryQueries,
  ...pastRequests,
  ...handoverRequests,
  ...changeQueries,
  ...findingQueries,
};

/** Everything that can be asked of an engine, over IPC or the control socket. */
export const requests = {
  ...queryRequests,
  ...ledgerRequests,
  ...chainRequests,
  ...pauseRequests,
  ...workspaceRequests,
  ...binaryRequests,
  ...snapshotRequests,
  ...alertRequests,
  ...changeRequests,
  ...findingRequests,
};

export const events = {
  ...ledgerEvents,
  ...jobEvents,
  ...workspaceEvents,
  ...binaryEvents,
  ...snapshotEvents,
  ...alertEvents,
  ...changeEvents,
};

export type Method = keyof typeof requests;
export type Params<M extends Method> = z.input<(typeof requests)[M]['params']>;
export type Result<M extends Method> = z.output<(typeof requests)[M]['result']>;

export type EventName = keyof typeof events;
export type Payload<E extends EventName> = z.output<(typeof events)[E]>;
export type EngineEvent = { [E in EventName]: { name: E; payload: Payload<E> } }[EventName];

/** One operator's line to an engine, in this process or another. Requests reject with a ConsoleError. */
export interface Connection {
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
  /** Returns the way to unsubscribe. */
  subscribe(listener: (event: EngineEvent) => void): () => void;
  /** Resolves, with the reason, when the line is gone. */
  readonly closed: Promise<string>;
  close(): void;
}
