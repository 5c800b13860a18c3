import { z } from 'zod';
import { MAX_REASON_LENGTH, RULE_NAMES } from '../findings.ts';
import { nothing, time } from './define.ts';

export { MAX_REASON_LENGTH };
export const MAX_FINDINGS_LISTED = 100_000;

export const ruleName = z.enum(RULE_NAMES);
export type RuleName = z.infer<typeof ruleName>;

const acceptance = z.object({
  /** By an operator, by a `nornir-allow` comment at the place, or by a commit's `Nornir-Allow` trailer. */
  via: z.enum(['operator', 'comment', 'trailer']),
  reason: z.string(),
  /** These three are an operator's. */
  by: z.string().nullable(),
  at: time.nullable(),
  until: time.nullable(),
});
export type Acceptance = z.infer<typeof acceptance>;

export const finding = z.object({
  /** It outlasts moves, renames and reformatting. */
  id: z.string(),
  rule: ruleName,
  repo: z.string(),
  /** In the commit that introduced it, in the one before its fix, or for an open one in the member's latest. */
  path: z.string(),
  line: z.int(),
  message: z.string(),
  related: z.array(z.object({ path: z.string(), line: z.int() })),
  /** Unless it is accepted, it fails a check. */
  gates: z.boolean(),
  accepted: z.boolean(),
  acceptance: acceptance.nullable(),
  /** Of binary_growth, whose `path` is the name of a binary and no file. */
  builds: z.object({ id: z.number(), against: z.number() }).optional(),
});
export type Finding = z.infer<typeof finding>;

export const openFinding = finding.extend({
  /** Null if it is older than the member's changes. */
  introducedIn: z.object({ commit: z.string(), committedAt: time, subject: z.string() }).nullable(),
});
export type OpenFinding = z.infer<typeof openFinding>;

/** How far a member's changes have been worked out. Unless it `isCurrent`, "none" is not known. */
export const progress = z.object({
  repo: z.string(),
  /** Every change up to the last head that was seen is worked out, by today's rules. */
  isCurrent: z.boolean(),
  /** Changes that are listed and not yet worked out. Later ones may not be listed yet. */
  waiting: z.number(),
  /** The commit that its open findings are those of. */
  commit: z.string().nullable(),
  /** The time of the newest commit that is too old to be listed, if the branch has one. */
  listedSince: time.nullable(),
  /** Why the work on it has stopped. */
  problem: z.string().nullable(),
  /** With open findings: it is not current only because the lens version_skew is not, whose rows are among them. */
  waitsForSkew: z.literal(true).optional(),
});
export type Progress = z.infer<typeof progress>;

export const findingQueries = {
  /** Those open now: first those that are not accepted, that gate, and that are newest. */
  'findings.list': {
    params: z.object({
      repo: z.string().optional(),
      rule: ruleName.optional(),
      /** A glob. */
      path: z.string().min(1).max(1000).optional(),
      id: z.string().optional(),
      limit: z.int().min(1).max(MAX_FINDINGS_LISTED).default(500),
      offset: z.int().min(0).default(0),
    }),
    result: z.object({ findings: z.array(openFinding), total: z.number(), progress: z.array(progress) }),
  },
  /** As it is open now or, if it is not, as a change lists it. */
  'findings.get': { params: z.object({ id: z.string() }), result: finding.nullable() },
};

export const findingRequests = {
  /** Without `until` it is for good. Accepting again replaces the reason. */
  'findings.accept': {
    params: z.object({
      id: z.string(),
      reason: z.string().trim().min(1).max(MAX_REASON_LENGTH),
      until: time.optional(),
    }),
    result: finding,
  },
  /** Takes back an operator's acceptance. */
  'findings.reopen': { params: z.object({ id: z.string() }), result: nothing },
};
