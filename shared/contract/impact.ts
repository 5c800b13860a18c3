import { z } from 'zod';
import { nothing } from './define.ts';
import { MAX_PATH_LENGTH } from './lenses.ts';

// Worked out when asked, from each member's published head. Nothing of it is stored, and no cell depends on it.

/** One line of a manifest that requires a package of another member. */
const requirement = z.object({
  package: z.string(),
  /** As written or, if it gives no range, where it is taken from. */
  requirement: z.string(),
  /** What the other member's manifest says at its head. Null if it does not say. */
  version: z.string().nullable(),
  /** The requirement excludes that version. */
  otherVersion: z.boolean(),
  scope: z.string(),
  path: z.string(),
  line: z.int().nullable(),
});
export type Requirement = z.infer<typeof requirement>;

/** `from` requires a package that `to` publishes. */
const edge = z.object({
  from: z.string(),
  to: z.string(),
  /** Only its tests, benchmarks or tools do. */
  development: z.boolean(),
  /** One of the requirements excludes the version that is mirrored. */
  skewed: z.boolean(),
  /** The first few, those of another version first. */
  requirements: z.array(requirement),
});
export type Edge = z.infer<typeof edge>;

const placed = z.object({
  repo: z.string(),
  /** From 1. A member is built after those of earlier stages that it requires. */
  stage: z.int(),
  /** The members that it requires and that require it in turn. They share its stage. */
  cycle: z.array(z.string()),
});
export type Placed = z.infer<typeof placed>;

/** What was not read, and may so be missing from the answer: a sentence each. */
const gaps = z.array(z.string());

const memberGraph = z.object({
  /** In build order. */
  members: z.array(placed),
  edges: z.array(edge),
  gaps,
});
export type MemberGraph = z.infer<typeof memberGraph>;

const dependant = placed.extend({
  /** Null if it requires the member itself; else the dependant that it requires. */
  through: z.string().nullable(),
  development: z.boolean(),
  /** One of its requirements excludes the version that is mirrored. */
  otherVersion: z.boolean(),
  requirements: z.array(requirement),
});
export type Dependant = z.infer<typeof dependant>;

const use = z.object({
  repo: z.string(),
  path: z.string(),
  line: z.int(),
  /** Null for an import, and for code outside any function. */
  function: z.string().nullable(),
  /** False for a guess: something else of that name may be meant. */
  certain: z.boolean(),
  /** What its package requires instead of the version that is mirrored. */
  otherVersion: z.string().nullable(),
});
export type Use = z.infer<typeof use>;

/** `docExample`: it is an example in the documentation of the Rust function at that line. */
const test = use.extend({ docExample: z.boolean() });
export type Test = z.infer<typeof test>;

const subject = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('path'), path: z.string() }),
  z.object({
    kind: z.literal('functions'),
    total: z.int(),
    functions: z.array(
      z.object({ path: z.string(), line: z.int(), name: z.string(), owner: z.string().nullable() }),
    ),
  }),
]);
export type Subject = z.infer<typeof subject>;

export const impact = z.object({
  repo: z.string(),
  /** What the name was taken to mean. Null without one; then no callers or tests were looked for. */
  subject: subject.nullable(),
  /** Those that depend on it, in build order. */
  members: z.array(dependant),
  /** A function's callers, or a path's importers: the certain ones first, then other members' before its own. */
  callers: z.array(use),
  /** A static estimate. The nearest first. */
  tests: z.array(test),
  /** Before `limit`. */
  totals: z.object({ callers: z.int(), certainCallers: z.int(), tests: z.int() }),
  gaps,
});
export type Impact = z.infer<typeof impact>;

export const MAX_IMPACT_LISTED = 100_000;

export const impactRequests = {
  'impact.graph': { params: nothing, result: memberGraph },
  'impact.of': {
    params: z.object({
      repo: z.string(),
      /** A file, a folder, `FILE:LINE`, a function, `Type::method` or `Type.method`, or a type. */
      name: z.string().min(1).max(MAX_PATH_LENGTH).optional(),
      /** Leaves the member's own code out of `callers`. */
      othersOnly: z.boolean().default(false),
      limit: z.int().min(1).max(MAX_IMPACT_LISTED).default(200),
    }),
    result: impact,
  },
};
