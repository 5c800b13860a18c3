import { z } from 'zod';

/** The `[alerts]`, `[snapshots]` and `[retention]` tables of the workspace file. */
export const dispatchSettings = z.object({ alerts: z.unknown().optional() });
export type DispatchSettings = z.output<typeof dispatchSettings>;
