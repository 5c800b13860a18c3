import { z } from 'zod';
import { time } from './define.ts';

const entry = z.object({
  /** Before the period, for what began then and was still going on. */
  at: time,
  /** One of `EntryKind`. Later releases may add more. */
  kind: z.string(),
  repo: z.string().nullable(),
  by: z.string().nullable(),
  text: z.string(),
  /** An error, a reason or a command, word for word. */
  detail: z.string().nullable(),
});
export type HandoverEntry = z.infer<typeof entry>;

export type EntryKind =
  | `alert.${'fired' | 'acknowledged' | 'resolved'}`
  | `pause.${'began' | 'kept' | 'ended'}`
  | `${'exclusive' | 'repopulate' | 'error'}.${'began' | 'ended'}`
  | `engine.${'started' | 'stopped' | 'lost'}`
  | `finding.${'introduced' | 'fixed'}`
  | `change.${'withdrawn' | 'unreadable'}`
  | 'changes.summary'
  | 'lag.worst'
  | 'history.begins';

/** What happened in a period, for whoever is on call next. */
export const handover = z.object({
  from: time,
  to: time,
  /** Oldest first. */
  entries: z.array(entry),
  /** How many of the oldest entries there was no room for. */
  leftOut: z.number(),
});
export type Handover = z.infer<typeof handover>;

export const handoverRequests = {
  'history.handover': { params: z.object({ from: time, to: time }), result: handover },
};
