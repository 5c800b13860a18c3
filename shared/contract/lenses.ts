import { z } from 'zod';
import { nothing } from './define.ts';
import { cellKind } from './ledger.ts';

/** `path`, `line` and `commit` tell the window where a row leads; `time` is ISO 8601; `list` holds strings. */
const columnType = z.enum(['text', 'path', 'line', 'commit', 'time', 'integer', 'real', 'boolean', 'list']);
export type ColumnType = z.infer<typeof columnType>;

const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string()), z.null()]);
export type Value = z.infer<typeof value>;
export const row = z.record(z.string(), value);
export type Row = z.infer<typeof row>;

/** A figure is past it from `from` on, and far past it from `severeFrom`. "Yes" counts as 1. */
const threshold = z.object({ column: z.string(), from: z.number(), severeFrom: z.number().optional() });
export type Threshold = z.infer<typeof threshold>;

const foldInfo = z.object({
  kind: cellKind,
  name: z.string(),
  question: z.string(),
  howToRead: z.string(),
  estimate: z.boolean(),
  inputs: z.array(z.string()),
  columns: z.array(z.object({ name: z.string(), type: columnType })),
  /** The columns that are the same in all the rows of a member. Release 0.2 does not say. */
  memberColumns: z.array(z.string()).optional(),
  /** Absent where the rows only describe, as churn's do. */
  problem: z.object({ means: z.string(), threshold: threshold.optional() }).optional(),
});
export type FoldInfo = z.infer<typeof foldInfo>;

/** Keeps the rows whose `column` lies from `from` to `to`, both included. */
const range = z.object({
  column: z.string(),
  /** Compares a path's folder, with its last slash. Release 0.2 ignores it. */
  bucket: z.literal('folder').optional(),
  from: z.union([z.string(), z.number()]),
  to: z.union([z.string(), z.number()]),
});
export type Range = z.infer<typeof range>;

export const MAX_FILTER_LENGTH = 500;
export const MAX_PATH_LENGTH = 4096;
export const MAX_PAGE_ROWS = 10_000;

/** Which rows of a feed or a lens are meant. */
const selection = z.object({
  name: z.string(),
  /** Without it, every member of the workspace. */
  repo: z.string().optional(),
  /** Words that must each occur in some text of the row, in any case; `file:line`; comparisons such as `ccn>20`. */
  filter: z.string().max(MAX_FILTER_LENGTH).optional(),
  ranges: z.array(range).max(8).optional(),
  /** Only the rows that count as problems. */
  problems: z.boolean().optional(),
  /** A file or a folder, from the member's root. A row is meant if any path that it names is there. */
  path: z.string().min(1).max(MAX_PATH_LENGTH).optional(),
});
export type Selection = z.infer<typeof selection>;

const sort = z.object({ column: z.string(), descending: z.boolean() });
export type Sort = z.infer<typeof sort>;

const period = z.enum(['week', 'month', 'year']);
export type Period = z.infer<typeof period>;

/** `period` is the start of a time's week, month or year; `folder` a path's folder; `tens` rounds down to ten. */
const groupKey = z.object({ column: z.string(), bucket: z.enum(['period', 'folder', 'tens']).optional() });
const measure = z.object({ take: z.enum(['count', 'sum', 'avg', 'min', 'max']), column: z.string() });

const group = z.object({
  keys: z.array(z.union([z.string(), z.number(), z.null()])),
  values: z.array(z.number()),
});
export type Group = z.infer<typeof group>;

export const lensRequests = {
  /** The feeds, then the lenses in chain order. */
  'lenses.list': { params: nothing, result: z.array(foldInfo) },
  /** How many problems the stored rows hold, for each lens that says what one is. */
  'lenses.problems': {
    params: selection.pick({ repo: true }),
    result: z.array(z.object({ name: z.string(), problems: z.number() })),
  },
  /** Without `sort`, the most telling rows come first: for one member, the fold's own order. Each row has `repo`. */
  'lenses.rows': {
    params: selection.extend({
      sort: sort.optional(),
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(MAX_PAGE_ROWS).default(200),
      /** Keeps the later pages as they are now, whatever is folded meanwhile. Each can be asked for once. */
      keepRest: z.boolean().default(false),
      /** Asks for the kept page at `offset`. */
      cursor: z.string().max(100).optional(),
    }),
    result: z.object({
      total: z.number(),
      /** Pages with the same `snapshotId` are of the same rows. */
      snapshotId: z.string(),
      rows: z.array(row),
      /** Set if later pages were kept. */
      cursor: z.string().optional(),
      /** The `path` that was applied. */
      path: z.string().optional(),
      /** With no rows: what may be mistyped in the filter. */
      remark: z.string().optional(),
    }),
  },
  /** What a picture draws: the `limit` groups with the largest first measure, out of `total`. */
  'lenses.groups': {
    params: selection.extend({
      by: z.array(groupKey).min(1).max(3),
      measures: z.array(measure).min(1).max(4),
      limit: z.int().min(1).max(5000),
    }),
    /** `period` is the finest that keeps a time axis readable; null without a `period` bucket. */
    result: z.object({ total: z.number(), period: period.nullable(), groups: z.array(group) }),
  },
};
