import type { SkipReason } from './raw-tables.ts';

/** `partly`: the file has a `problem`. */
export type Reading = 'whole' | 'partly' | SkipReason;

/** A source file's ending, in any language, or else what the file is. */
export type FileKind = `.${string}` | 'manifest' | 'unknown manifest' | 'other';

/** How many of a member's files there are, by kind and by how far they were read. No count is 0. */
export type Census = Partial<Record<FileKind, Partial<Record<Reading, number>>>>;
