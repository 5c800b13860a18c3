import { z } from 'zod';
import { time } from './contract/define.ts';
import { ruleName } from './contract/findings.ts';

/** In the order of the navigation. */
export const pane = z.enum([
  'ledger',
  'jera',
  'status',
  'changes',
  'lenses',
  'coderoom',
  'lag',
  'snapshots',
  'alerts',
]);
export type Pane = z.infer<typeof pane>;

/** What a line of the Coderoom is, in terms that outlast a push. */
const anchor = z.object({
  /** Of the function round it, if any. */
  name: z.string().nullable(),
  owner: z.string().nullable(),
  /** No other function had that name and owner. */
  alone: z.boolean(),
  /** The function's first line, or else the line itself; and how many namesakes before it read the same. */
  text: z.string(),
  nth: z.int(),
  /** From that line to this one. */
  offset: z.int(),
});
export type Anchor = z.infer<typeof anchor>;

/** A spot in the window. Links, notifications and the menu all navigate with one. */
export const place = z.object({
  pane,
  repo: z.string().optional(),
  /** A feed or a lens, or one of a pane's views. */
  name: z.string().optional(),
  path: z.string().optional(),
  line: z.int().optional(),
  /** The Coderoom adds it to `line`, and from then on goes by it. */
  anchor: anchor.optional(),
  /** A job, a snapshot or an alert, by pane. */
  id: z.int().optional(),
  /** With `repo`, the change that is open. */
  commit: z.string().optional(),
  /** A finding's id: one of `commit`, or without that one that is open now. */
  finding: z.string().optional(),
  rule: ruleName.optional(),
  /** Lists the changes that were committed in this time. */
  since: time.optional(),
  until: time.optional(),
  /** Lists the changes of `repo` as git's `afterCommit..upToCommit` does. */
  afterCommit: z.string().optional(),
  upToCommit: z.string().optional(),
});
export type Place = z.infer<typeof place>;
