import { z } from 'zod';
import { BINARY_VIEWS } from './contract/binary-facts.ts';
import { authorKind } from './contract/changes.ts';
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
  'dependencies',
  'binary',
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
  /** A feed, a lens or a binary, or one of a pane's views. */
  name: z.string().optional(),
  path: z.string().optional(),
  line: z.int().optional(),
  /** The Coderoom adds it to `line`, and from then on goes by it. */
  anchor: anchor.optional(),
  /** A job, a snapshot, an alert or a build, by pane. */
  id: z.int().optional(),
  /** With `repo`, the change that is open. */
  commit: z.string().optional(),
  /** A finding's id: one of `commit`, or without that one that is open now. */
  finding: z.string().optional(),
  /** Every member's are listed, and `repo` is only that of the open change. */
  allMembers: z.boolean().optional(),
  rule: ruleName.optional(),
  kind: authorKind.optional(),
  /** Lists only the changes that this operator has not seen, or those with findings. */
  only: z.enum(['unseen', 'findings']).optional(),
  /** Lists the changes of the last so many days. */
  days: z.int().optional(),
  /** Lists the changes that were committed in this time. */
  since: time.optional(),
  until: time.optional(),
  /** Lists the changes of `repo` as git's `afterCommit..upToCommit` does. */
  afterCommit: z.string().optional(),
  upToCommit: z.string().optional(),
  /** The build that build `id` is compared with. */
  against: z.int().optional(),
  /** How a build is divided, and the part of it that is open. */
  by: z.enum(BINARY_VIEWS).optional(),
  crate: z.string().optional(),
  generic: z.string().optional(),
});
export type Place = z.infer<typeof place>;
