import { z } from 'zod';

export const pane = z.enum(['ledger', 'jera', 'status', 'lenses', 'coderoom', 'lag', 'snapshots', 'alerts']);
export type Pane = z.infer<typeof pane>;

/** A spot in the window. Links, notifications and the menu all navigate with one. */
export const place = z.object({
  pane,
  repo: z.string().optional(),
  /** A feed or a lens. */
  name: z.string().optional(),
  path: z.string().optional(),
  line: z.int().optional(),
  /** A job, a snapshot or an alert, by pane. */
  id: z.int().optional(),
});
export type Place = z.infer<typeof place>;
