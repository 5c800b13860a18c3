import type { ObjectReader } from '../git/read-blobs.ts';
import { MAX_FILE_BYTES } from './skip-rules.ts';

export const IGNORE_REVS = '.git-blame-ignore-revs';

// Git itself stops at an abbreviated id, or a byte order mark. What their writer meant is plain, though.
const LISTED_ID = /^[\ufeff \t]*([0-9a-f]{7,64})(?![^\s#])/gim;

/** The ids that this blob of `.git-blame-ignore-revs` lists, in lower case. Any other line is passed over. */
export async function readIgnoredIds(objects: ObjectReader, blob: string | null): Promise<string[]> {
  const [file] = await Array.fromAsync(objects.read('blob', blob === null ? [] : [blob], MAX_FILE_BYTES));
  return Array.from(file?.content?.toString().matchAll(LISTED_ID) ?? [], ([, id = '']) => id.toLowerCase());
}
