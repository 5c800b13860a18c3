import { z } from 'zod';
import { nothing, time } from './define.ts';
import { finding, progress, ruleName } from './findings.ts';

export const MAX_CHANGES_LISTED = 10_000;
export { MAX_OF_A_CHANGE } from '../findings.ts';

export const authorKind = z.enum(['person', 'bot', 'agent']);
export type AuthorKind = z.infer<typeof authorKind>;

/** Of a member's product code at one commit; `tests` counts test cases. */
const totals = z.object({
  productLines: z.number(),
  complexFunctions: z.number(),
  duplicatedLines: z.number(),
  filesInCycles: z.number(),
  deadFunctions: z.number(),
  tests: z.number(),
  /** Accepted ones too, but not version_skew's, which other members move. */
  openFindings: z.number(),
});
export type Totals = z.infer<typeof totals>;

export const unreadSource = z.object({ path: z.string(), reason: z.string() });
export type UnreadSource = z.infer<typeof unreadSource>;

/** One first-parent commit of a member's branch. A merge stands for all that it brings. */
export const change = z.object({
  repo: z.string(),
  commit: z.string(),
  committedAt: time,
  subject: z.string(),
  authors: z.array(z.object({ name: z.string(), kind: authorKind })),
  /** `agent` if any author is one; else that of the first. */
  kind: authorKind,
  /** Only of one that is `done`, or was before it was `withdrawn`, are the findings known. */
  state: z.enum(['waiting', 'done', 'unreadable', 'withdrawn']),
  /** Why it is unreadable or withdrawn. */
  why: z.string().nullable(),
  /** It was there before the member's changes were first listed, so no alert is owed for it. */
  filledIn: z.boolean(),
  /** Given once, when it is first worked out; a later one of any member has a higher one. */
  sequence: z.number().nullable(),
  /** Those that gate come first. */
  introduced: z.array(finding),
  fixed: z.array(finding),
  /** The source files that it changed and that were not read in full. */
  unread: z.array(unreadSource),
  /** The true lengths of those three lists, and how many files it changed. */
  counts: z.object({ introduced: z.number(), fixed: z.number(), unread: z.number(), files: z.number() }),
  totals: totals.nullable(),
});
export type Change = z.infer<typeof change>;

/** Times are those of the commits. */
const filter = z.object({
  repo: z.string().optional(),
  /** Changes that introduced or fixed a finding of this rule. */
  rule: ruleName.optional(),
  kind: authorKind.optional(),
  state: change.shape.state.optional(),
  since: time.optional(),
  until: time.optional(),
  /** With `repo`: the changes after one commit of its branch, and up to another, as in git's `A..B`. */
  afterCommit: z.string().optional(),
  upToCommit: z.string().optional(),
  /** Changes that were pushed, not filled in, and have a higher `sequence`. */
  afterSequence: z.number().optional(),
  /** Changes that introduced or fixed anything. */
  withFindings: z.boolean().optional(),
});
export type ChangeFilter = z.infer<typeof filter>;

/** Withdrawn changes count as `withdrawn` alone. */
const summary = z.object({
  changes: z.number(),
  byKind: z.record(authorKind, z.number()),
  introduced: z.number(),
  fixed: z.number(),
  waiting: z.number(),
  unreadable: z.number(),
  withdrawn: z.number(),
  progress: z.array(progress),
});
export type ChangeSummary = z.infer<typeof summary>;

const trendPoint = z.object({ repo: z.string(), commit: z.string(), at: time, subject: z.string(), totals });
export type TrendPoint = z.infer<typeof trendPoint>;

export const changeQueries = {
  /** Newest first, and within a member in the branch's order. With `afterSequence`, lowest `sequence` first. */
  'changes.list': {
    params: filter.extend({
      limit: z.int().min(1).max(MAX_CHANGES_LISTED).default(100),
      offset: z.int().min(0).default(0),
    }),
    result: z.object({ changes: z.array(change), total: z.number(), progress: z.array(progress) }),
  },
  'changes.get': { params: z.object({ repo: z.string(), commit: z.string() }), result: change.nullable() },
  'changes.summary': { params: filter, result: summary },
  /**
   * The totals after each change, oldest first. Without `repo` they are summed over the members, each of which counts
   * with its oldest totals until its first change; so every step is the doing of that point's commit.
   */
  'changes.trend': {
    params: filter.pick({ repo: true, since: true }),
    result: z.object({ points: z.array(trendPoint), progress: z.array(progress) }),
  },
  /** Each member's latest totals, and its open findings that are not accepted. */
  'changes.standing': {
    params: nothing,
    result: z.array(
      progress.extend({ totals: totals.nullable(), open: z.partialRecord(ruleName, z.number()) }),
    ),
  },
};

export const changeRequests = {
  /**
   * Lists the past back to `since`, or the last `commits`, if it is not listed yet. It answers when these members'
   * changes are worked out, or with what holds the work up.
   */
  'changes.workOut': {
    params: z.object({
      repo: z.string().optional(),
      since: time.optional(),
      commits: z.int().min(1).max(MAX_CHANGES_LISTED).optional(),
    }),
    result: z.object({ heldBy: z.string().nullable() }),
  },
  /** The highest `sequence` that this operator has marked as seen, or 0. */
  'changes.lastSeen': { params: nothing, result: z.object({ sequence: z.number() }) },
  'changes.markSeen': { params: z.object({ sequence: z.number().min(0) }), result: nothing },
};

export const changeEvents = {
  /** Changes were listed or worked out, or an acceptance changed. */
  'changes.changed': nothing,
};
