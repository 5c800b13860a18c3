import { z } from 'zod';
import { MAX_FILTER_LENGTH, row } from './lenses.ts';

// Everything here but `coderoom.findings` comes from the raw tables, and so is as fresh as the last republish.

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

const finding = z.object({ lens: z.string(), total: z.number(), rows: z.array(row) });
export type Finding = z.infer<typeof finding>;

/** The first few of `total`. */
const some = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ total: z.ZodNumber; items: z.ZodArray<Item> }> =>
  z.object({ total: z.number(), items: z.array(item) });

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
  /** Of the function that starts at `line`. */
  'coderoom.calls': {
    params: fileAddress.extend({ name: z.string(), line: z.int() }),
    result: z.object({ callers: some(call), callees: some(call) }),
  },
  /** The stored rows that name the file, for each lens that is about files. */
  'coderoom.findings': { params: fileAddress, result: z.array(finding) },
  /** What a commit changed, the largest change first, under today's paths. */
  'coderoom.commit': {
    params: z.object({ repo: z.string(), commit: z.string() }),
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
