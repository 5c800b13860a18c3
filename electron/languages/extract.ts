import type { Language } from '../facts/raw-tables.ts';
import type { Extract } from '../facts/source-facts.ts';
import { type Extractor, collect } from './base/collector.ts';
import { PastLimit } from './base/limits.ts';
import { type Parse, loadParser } from './base/parse.ts';
import { go } from './go/extractor.ts';
import { javascript } from './javascript/extractor.ts';
import { python } from './python/extractor.ts';
import { rust } from './rust/extractor.ts';

/** TypeScript's grammars extend JavaScript's, so one extractor reads all three. */
const EXTRACTORS: Record<Language, Extractor> = {
  rust,
  typescript: javascript,
  tsx: javascript,
  javascript,
  python,
  go,
};

const parsers: Partial<Record<Language, Promise<Parse>>> = {};

export const extract: Extract = async (language, source) => {
  const extractor = EXTRACTORS[language];
  const parse = await (parsers[language] ??= loadParser(language, extractor));
  try {
    // Neither a byte order mark nor the kind of line end may change a fact.
    return collect(parse(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')), extractor);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    const tokens = { hashes: new Uint32Array(), lines: new Uint32Array() };
    return { hasErrors: true, pastLimit: error.message, symbols: [], calls: [], imports: [], tokens };
  }
};
