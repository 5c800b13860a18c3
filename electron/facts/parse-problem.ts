import type { File } from './raw-tables.ts';
import type { ParsedSource } from './source-facts.ts';

const NOT_PARSED = 'not parsed: ';
const MAX_PLACES = 5;

/** What `File.problem` says of a parse. */
export function problemOf({ pastLimit, unread = [] }: ParsedSource): string | null {
  if (pastLimit !== undefined) return NOT_PARSED + pastLimit;
  if (unread.length === 0) return null;
  const places = unread
    .slice(0, MAX_PLACES)
    .map(({ line, endLine }) => (line === endLine ? `${line}` : `${line}-${endLine}`))
    .join(', ');
  const more = unread.length > MAX_PLACES ? ` and ${unread.length - MAX_PLACES} more places` : '';
  return `syntax errors: read in part (${/\D/.test(places) ? 'lines' : 'line'} ${places}${more})`;
}

/** Whether a source file gave no facts at all. One with syntax errors gives all but those of their regions. */
export function isUnparsed({ skipped, problem }: Pick<File, 'skipped' | 'problem'>): boolean {
  return skipped !== null || (problem?.startsWith(NOT_PARSED) ?? false);
}
