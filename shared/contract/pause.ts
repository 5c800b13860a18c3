import { z } from 'zod';
import { nothing, time } from './define.ts';

export const MAX_REASON_LENGTH = 500;
/** Who ends a pause that has run out. */
export const SCHEDULE_OPERATOR = 'schedule';

/** One operator's pause. Several can be in force, and the chain runs once each has ended. */
export const pause = z.object({
  since: time,
  reason: z.string(),
  by: z.string(),
  until: time.nullable(),
  /** Who took away its end, with "Stay paused". */
  kept: z.object({ by: z.string(), at: time }).optional(),
});
export type Pause = z.infer<typeof pause>;

/** Enough to tell a pause from the others, and from one that has replaced it. */
const pauseId = pause.pick({ since: true, by: true, until: true });
export type PauseId = z.infer<typeof pauseId>;

// An engine of release 0.2 answers with none of these fields.
export const pauseRequests = {
  /** Stands beside the pauses in force. It replaces only the caller's own of the same reason. */
  'jera.pause': {
    params: z.object({ reason: z.string().max(MAX_REASON_LENGTH), until: time.optional() }),
    result: z.object({ replaced: pause.nullable().default(null), others: z.array(pause).default([]) }),
  },
  /** Ends the caller's own pauses or, if they have none, everyone's. */
  'jera.resume': {
    params: z.object({ only: pauseId.optional() }),
    result: z.object({ ended: z.array(pause).optional() }),
  },
  /** Takes away a pause's end. It stays its operator's. */
  'jera.stayPaused': { params: pauseId, result: nothing },
};
