import { z } from 'zod';
import { time } from './define.ts';

/** `claimed`: an attempt is under way. `dead`: the last attempt failed, and it waits for an operator. */
const dispatchState = z.enum(['pending', 'claimed', 'done', 'dead', 'cancelled']);
export type DispatchState = z.infer<typeof dispatchState>;

export function isUnderWay({ state }: { state: DispatchState }): boolean {
  return state === 'pending' || state === 'claimed';
}

const attempt = z.object({ at: time, ok: z.boolean(), outcome: z.string() });
export type Attempt = z.infer<typeof attempt>;

/** What a row of any of the three queues shows. */
export const dispatch = z.object({
  id: z.number(),
  state: dispatchState,
  /** Of a pending row, when it goes out; of any other, when it last fell due. */
  dueAt: time,
  /** The latest 20, oldest first. */
  attempts: z.array(attempt),
});
