import { z } from 'zod';
import { nothing } from './define.ts';
import { cellKind } from './ledger.ts';

/** `path`, `line` and `commit` tell the window where a row leads; `time` is ISO 8601; `list` holds strings. */
export const columnType = z.enum([
  'text',
  'path',
  'line',
  'commit',
  'time',
  'integer',
  'real',
  'boolean',
  'list',
]);
export type ColumnType = z.infer<typeof columnType>;

export const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string()), z.null()]);
export type Value = z.infer<typeof value>;
export const row = z.record(z.string(), value);
export type Row = z.infer<typeof row>;

export const foldInfo = z.object({
  kind: cellKind,
  name: z.string(),
  question: z.string(),
  howToRead: z.string(),
  estimate: z.boolean(),
  inputs: z.array(z.string()),
  columns: z.array(z.object({ name: z.string(), type: columnType })),
});
export type FoldInfo = z.infer<typeof foldInfo>;

export const lensRequests = {
  /** The feeds, then the lenses in chain order. */
  'lenses.list': { params: nothing, result: z.array(foldInfo) },
  /** Without `sort`: by member, then in the fold's own order. Each row has `repo`. */
  'lenses.rows': {
    params: z.object({
      name: z.string(),
      repo: z.string().optional(),
      filter: z.string().max(500).optional(),
      sort: z.object({ column: z.string(), descending: z.boolean() }).optional(),
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(10_000).default(200),
    }),
    result: z.object({ total: z.number(), rows: z.array(row) }),
  },
};
