import { z } from 'zod';
import { nothing, time } from './define.ts';
import { handover } from './handover.ts';
import { chain, ledger } from './ledger.ts';

export const MAX_NOTE_LENGTH = 2000;
const note = z.string().trim().max(MAX_NOTE_LENGTH, `A note holds at most ${MAX_NOTE_LENGTH} characters.`);

const snapshotSummary = z.object({
  lenses: ledger.shape.lenses,
  /** Absent from those of release 0.2. */
  members: z.object({ current: z.number(), total: z.number() }).optional(),
  chainState: chain.shape.state,
  cellsNotCurrent: z.number(),
  memberErrors: z.number(),
});
export type SnapshotSummary = z.infer<typeof snapshotSummary>;

export const snapshotInfo = snapshotSummary.extend({
  id: z.number(),
  /** `rebuilt`: a person asked for a past instant. */
  origin: z.enum(['live', 'rebuilt', 'scheduled']),
  /** The instant that its ledger shows. */
  takenAt: time,
  savedAt: time,
  /** Null for a scheduled one. */
  by: z.string().nullable(),
  note: z.string(),
});
export type SnapshotInfo = z.infer<typeof snapshotInfo>;

export const snapshot = snapshotInfo.extend({ ledger, handover: handover.optional() });
export type Snapshot = z.infer<typeof snapshot>;

export const snapshotRequests = {
  /** Keeps the ledger as it is now, or as it stood `at` a past time. `since` adds a hand-over of the time between. */
  'snapshots.take': {
    params: z.object({ note: note.default(''), at: time.optional(), since: time.optional() }),
    result: snapshot,
  },
  /** A scheduled snapshot with a note is never pruned. */
  'snapshots.annotate': { params: z.object({ id: z.int(), note }), result: nothing },
};

export const snapshotEvents = { 'snapshots.changed': nothing };
