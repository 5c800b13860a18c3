import { fnv1a } from '../facts/digest.ts';

/** The hashes that these tokens have in a parse. They are written with spaces between them. */
export function tokensOf(words: string): ReadonlySet<number | undefined> {
  return new Set(words.split(' ').map((word) => fnv1a(word, 0, word.length) >>> 0));
}
