import type { Extract, Tokens } from '../facts/source-facts.ts';
import { collect } from './base/collector.ts';
import { PastLimit } from './base/limits.ts';
import { type Parse, loadParser } from './base/parse.ts';
import { FAMILY_OF } from './languages.ts';

/** By grammar. Each loads when the first file needs it. */
const parsers: Partial<Record<string, Promise<Parse>>> = {};

export const extract: Extract = async (language, saved) => {
  const family = FAMILY_OF[language];
  // Neither a byte order mark nor the kind of line end may change a fact.
  const source = saved.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  try {
    const { grammar, text, ownLines } = family.codeOf?.(language, source) ?? {
      grammar: language,
      text: source,
    };
    const parse = await (parsers[grammar] ??= loadParser(grammar, family.extractor, family.respellings));
    const parsed = collect(parse(text), family.extractor);
    return ownLines ? { ...parsed, tokens: tokensOn(ownLines, parsed.tokens) } : parsed;
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    const tokens = { hashes: new Uint32Array(), lines: new Uint32Array() };
    return { hasErrors: true, pastLimit: error.message, symbols: [], calls: [], imports: [], tokens };
  }
};

function tokensOn(ownLines: ReadonlySet<number>, { hashes, lines }: Tokens): Tokens {
  const isOwn = (_: number, at: number): boolean => ownLines.has(lines[at] ?? 0);
  return { hashes: hashes.filter(isOwn), lines: lines.filter(isOwn) };
}
