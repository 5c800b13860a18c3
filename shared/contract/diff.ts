import { z } from 'zod';

const hunk = z.object({
  /** Of its first line, before and after. */
  oldLine: z.int(),
  newLine: z.int(),
  /** The line that git takes for the start of the function round it. */
  heading: z.string(),
  /** Each starts with `+`, `-` or a space. */
  lines: z.array(z.string()),
});
export type Hunk = z.infer<typeof hunk>;

const fileDiff = z.object({
  /** After the change, or the last that a deleted file had. */
  path: z.string(),
  renamedFrom: z.string().nullable(),
  status: z.enum(['added', 'deleted', 'renamed', 'modified']),
  binary: z.boolean(),
  hunks: z.array(hunk),
  /** False if lines at its end, or all of them, were left out for size. */
  whole: z.boolean(),
});
export type FileDiff = z.infer<typeof fileDiff>;

export const diff = z.object({ files: z.array(fileDiff), moreFiles: z.boolean() });
export type Diff = z.infer<typeof diff>;
