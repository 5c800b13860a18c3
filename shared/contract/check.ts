import { z } from 'zod';
import { unreadSource } from './changes.ts';
import { finding } from './findings.ts';

/** What a head introduces and fixes since its merge base. */
export const checkResult = z.object({
  repo: z.string(),
  /** The workspace file that gave the settings, or null for the defaults. */
  workspace: z.string().nullable(),
  /** The merge base, and the ref that it was found from. Null before the first commit. */
  base: z.string().nullable(),
  baseRef: z.string().nullable(),
  /** Null for the working tree. */
  head: z.string().nullable(),
  /** No introduced finding gates, or all that do are accepted. */
  passed: z.boolean(),
  /** How many files differ. */
  files: z.number(),
  /** Those that gate come first. */
  introduced: z.array(finding),
  fixed: z.array(finding),
  /** The changed source files that were not read in full. */
  unread: z.array(unreadSource),
  /** What else it could not look at, or use. */
  notes: z.array(z.string()),
});
export type CheckResult = z.infer<typeof checkResult>;

export { failsCheck } from '../findings.ts';
