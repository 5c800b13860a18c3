import { z } from 'zod';
import { nothing, time } from './define.ts';
import { pause } from './pause.ts';

export const cellKind = z.enum(['feed', 'lens']);
export type CellKind = z.infer<typeof cellKind>;

const cell = z.object({
  repo: z.string(),
  kind: cellKind,
  name: z.string(),
  key: z.string(),
  state: z.enum(['current', 'stale', 'missing', 'failed']),
  activity: z.enum(['idle', 'queued', 'running', 'retrying']),
  /** Null until the member is published. */
  generation: z.string().nullable(),
  foldedGeneration: z.string().nullable(),
  foldedAt: time.nullable(),
  rows: z.number().nullable(),
  durationMs: z.number().nullable(),
  /** Set on every cell that is not current: when the oldest change that its rows lack was seen. */
  staleSince: time.nullable(),
  /** Why it is not current (the error, if it failed), or why a current cell has no rows. */
  reason: z.string().nullable(),
});
export type Cell = z.infer<typeof cell>;

export const member = z.object({
  name: z.string(),
  /** The mirror's head. */
  head: z.string().nullable(),
  /** When the source last answered. */
  checkedAt: time.nullable(),
  /** Why it cannot be fetched or republished. */
  error: z.string().nullable(),
  remedy: z.string().nullable(),
  errorSince: time.nullable(),
  /** Its address or path, without credentials. */
  source: z.string(),
  branch: z.string().nullable(),
  publishedHead: z.string().nullable(),
  partialHistory: z.boolean(),
  activity: z.enum(['idle', 'fetching', 'republishing']),
  /** When the oldest push that is not yet in all its cells was seen. Release 0.2 leaves it out. */
  behindSince: time.nullish(),
});
export type Member = z.infer<typeof member>;

/** Why the worker stands still. */
export const hold = z.discriminatedUnion('state', [
  z.object({
    state: z.literal('yielding'),
    since: time,
    until: time,
    maxDeferMs: z.number(),
    jobId: z.number().nullable(),
  }),
  z.object({
    state: z.literal('exclusive'),
    since: time,
    command: z.string(),
    by: z.string(),
    jobId: z.number(),
  }),
  pause.extend({
    state: z.literal('paused'),
    /** Set when several are in force. The other fields are then the oldest's, but `until` is the last one's. */
    pauses: z.array(pause).optional(),
  }),
]);
export type Hold = z.infer<typeof hold>;

const repopulateProgress = z.object({
  jobId: z.number(),
  /** Null for the whole workspace. */
  repo: z.string().nullable(),
  by: z.string(),
  settled: z.number(),
  total: z.number(),
});
export type RepopulateProgress = z.infer<typeof repopulateProgress>;

export const chain = z.object({
  state: z.enum(['idle', 'draining', 'yielding', 'exclusive', 'paused', 'offline']),
  hold: hold.nullable(),
  queued: z.number(),
  running: z.object({ jobId: z.number(), key: z.string() }).nullable(),
  repopulate: repopulateProgress.nullable(),
});
export type Chain = z.infer<typeof chain>;

/** What concerns the whole workspace: a broken edit of its file, a warehouse that was set aside. */
const notice = z.object({ level: z.enum(['warning', 'error']), text: z.string() });
export type Notice = z.infer<typeof notice>;

export const ledger = z.object({
  format: z.literal(1),
  workspace: z.string(),
  takenAt: time,
  lenses: z.object({ current: z.number(), total: z.number() }),
  chain,
  notices: z.array(notice),
  members: z.array(member),
  /** By member, then the feeds and the lenses in chain order. */
  cells: z.array(cell),
});
export type Ledger = z.infer<typeof ledger>;

/** A ledger with only the members and cells that changed. `memberNames` lists all members, in order. */
const ledgerChange = ledger.extend({ memberNames: z.array(z.string()) });
export type LedgerChange = z.infer<typeof ledgerChange>;

const cellDetail = z.object({
  cell,
  inputs: z.array(
    z.object({
      table: z.string(),
      /** Whose table it is; null for one that is read across all members. */
      repo: z.string().nullable(),
      snapshotId: z.string().nullable(),
      foldedSnapshotId: z.string().nullable(),
      /** The member's head when these rows last moved. */
      movedAtCommit: z.string().nullable(),
    }),
  ),
  /** Feeds that it reads and that are not current. */
  waitsFor: z.array(z.string()),
  /** 1 is next. */
  queuePlace: z.number().nullable(),
  retryAt: time.nullable(),
  /** Its queued or running job. */
  jobId: z.number().nullable(),
});
export type CellDetail = z.infer<typeof cellDetail>;

export const ledgerRequests = {
  'ledger.get': { params: nothing, result: ledger },
  'ledger.cell': { params: z.object({ repo: z.string(), name: z.string() }), result: cellDetail },
};

export const ledgerEvents = { 'ledger.changed': ledgerChange };
