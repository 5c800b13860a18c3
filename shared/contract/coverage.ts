import { z } from 'zod';

export const MAX_UNREAD_LISTED = 100_000;

const counts = z.array(z.object({ reason: z.string(), count: z.number() }));
export type Counts = z.infer<typeof counts>;

/** How much of one member's published head a feed or a lens reads. */
const coverage = z.object({
  repo: z.string(),
  /** What `total` counts: the files that it is about, but for those that are left out. */
  unit: z.enum(['file', 'source file', 'manifest']),
  total: z.number(),
  /** In full. The rest of `total` is in `notRead`. */
  read: z.number(),
  notRead: counts,
  /** On purpose: excluded, vendored, generated and the like. */
  leftOut: counts,
  /** Manifests that would help it to read the source, and have errors. */
  brokenManifests: z.number(),
  /** Requirements that it read, and cannot compare. */
  passedOver: counts,
  /** It reads history, and the source is a shallow clone. */
  partialHistory: z.boolean(),
});
export type Coverage = z.infer<typeof coverage>;

const unreadFile = z.object({
  repo: z.string(),
  path: z.string(),
  state: z.enum(['read in part', 'not read', 'left out']),
  reason: z.string(),
});
export type UnreadFile = z.infer<typeof unreadFile>;

/** Without `repo`, both are about every member that has been published. */
export const coverageRequests = {
  'lenses.coverage': {
    params: z.object({ name: z.string(), repo: z.string().optional() }),
    result: z.array(coverage),
  },
  /** The files that this feed or lens does not read in full or, without `name`, that none does. Those left out come last. */
  'lenses.unread': {
    params: z.object({
      name: z.string().optional(),
      repo: z.string().optional(),
      limit: z.int().min(1).max(MAX_UNREAD_LISTED).default(500),
    }),
    result: z.object({ total: z.number(), files: z.array(unreadFile) }),
  },
};
