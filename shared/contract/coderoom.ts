import { z } from 'zod';
import { diff } from './diff.ts';
import { MAX_FILTER_LENGTH, MAX_PATH_LENGTH, row } from './lenses.ts';

// Findings, copies and cycles are a lens's stored rows. All else is as fresh as the last republish.

const fileAddress = z.object({ repo: z.string(), path: z.string() });

const skipReason = z.enum([
  'excluded',
  'vendored',
  'generated',
  'minified',
  'binary',
  'oversized',
  'symlink',
  'submodule',
]);

/** A folder's `path` ends in a slash, or is empty for a member's top level. */
const folder = fileAddress.extend({
  total: z.number(),
  /** Folders first. A folder's name ends in a slash. */
  entries: z.array(z.object({ name: z.string(), skipped: skipReason.nullable() })),
});
export type Folder = z.infer<typeof folder>;

const sourceFunction = z.object({
  name: z.string(),
  owner: z.string().nullable(),
  line: z.int(),
  endLine: z.int(),
  ccn: z.int(),
});
export type SourceFunction = z.infer<typeof sourceFunction>;

const sourceFile = z.object({
  bytes: z.number().nullable(),
  lines: z.number().nullable(),
  language: z.string().nullable(),
  skipped: skipReason.nullable(),
  problem: z.string().nullable(),
  /** Null for what cannot be read as lines of text. */
  text: z.string().nullable(),
  functions: z.array(sourceFunction),
});
export type SourceFile = z.infer<typeof sourceFile>;

const call = z.object({
  path: z.string(),
  /** Null for code outside any function. */
  name: z.string().nullable(),
  line: z.int(),
  /** Other functions of that name could be meant. */
  ambiguous: z.boolean(),
});
export type Call = z.infer<typeof call>;

const finding = z.object({
  lens: z.string(),
  total: z.number(),
  rows: z.array(row),
  /** How far the lens reads this file; null if it is about other kinds of file. Release 0.2 does not say. */
  reading: z.enum(['read', 'read in part', 'not read', 'left out', 'passed over']).nullable().optional(),
});
export type Finding = z.infer<typeof finding>;

/** The first few of `total`. */
const some = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ total: z.ZodNumber; items: z.ZodArray<Item> }> =>
  z.object({ total: z.number(), items: z.array(item) });

const copy = z.object({ path: z.string(), line: z.int(), lines: z.int() });
export type Copy = z.infer<typeof copy>;

const copiedRun = z.object({ line: z.int(), lines: z.int(), tokens: z.int(), others: some(copy) });
export type CopiedRun = z.infer<typeof copiedRun>;

/** `path` imports `target` at `line`. */
const importStep = z.object({ path: z.string(), line: z.int(), target: z.string() });
export type Import = z.infer<typeof importStep>;

const commitAddress = z.object({ repo: z.string(), commit: z.string() });

export const MAX_OPEN_FOLDERS = 500;
/** Of callers, callees, a lens's rows about a file, and a commit's files. */
export const MAX_LISTED = 200;

export const coderoomRequests = {
  'coderoom.folders': {
    params: z.object({ folders: z.array(fileAddress).max(MAX_OPEN_FOLDERS) }),
    result: z.array(folder),
  },
  /** Files and functions of every member that hold all the words, the closest match first. */
  'coderoom.search': {
    params: z.object({ query: z.string().max(MAX_FILTER_LENGTH) }),
    result: z.object({
      files: some(fileAddress),
      functions: some(fileAddress.extend({ name: z.string(), owner: z.string().nullable(), line: z.int() })),
    }),
  },
  /** Null if the published head has no such file. */
  'coderoom.file': { params: fileAddress, result: sourceFile.nullable() },
  /** Today's path of the file that last had this one. Null if there was none, or it was deleted. */
  'coderoom.renamed': { params: fileAddress, result: z.string().nullable() },
  /** Of the function that starts at `line`. */
  'coderoom.calls': {
    params: fileAddress.extend({ name: z.string(), line: z.int() }),
    result: z.object({
      callers: some(call),
      callees: some(call),
      /** No calls are read in the file's language, so the empty lists say nothing. */
      notRead: z.literal(true).optional(),
    }),
  },
  /** The stored rows that name the file, for each lens that is about files. */
  'coderoom.findings': { params: fileAddress, result: z.array(finding) },
  /** The file's rows in duplicates, or those that start at `line`, each with the other places of its group. */
  'coderoom.copies': { params: fileAddress.extend({ line: z.int().optional() }), result: z.array(copiedRun) },
  /** The imports that lead from the file back to itself. None if import_cycles does not name it. */
  'coderoom.cycle': { params: fileAddress, result: z.array(importStep) },
  /** A commit's message without its subject, and its diff against its first parent, both bounded in size. */
  'coderoom.diff': {
    /** `paths` asks for more of one file: its path in that commit and, if it was renamed, the one before. */
    params: commitAddress.extend({
      paths: z.array(z.string().min(1).max(MAX_PATH_LENGTH)).min(1).max(2).optional(),
    }),
    result: diff.extend({ body: z.string() }),
  },
  /** What a commit changed, the largest change first, under today's paths. */
  'coderoom.commit': {
    params: commitAddress,
    result: z.object({
      total: z.number(),
      files: z.array(
        z.object({
          path: z.string(),
          atHead: z.boolean(),
          added: z.number().nullable(),
          deleted: z.number().nullable(),
        }),
      ),
    }),
  },
};
