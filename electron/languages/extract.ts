import type { Language } from '../facts/raw-tables.ts';
import type { Extract } from '../facts/source-facts.ts';
import { collect } from './base/collector.ts';
import { PastLimit } from './base/limits.ts';
import { type Parse, loadParser } from './base/parse.ts';
import { FAMILY_OF } from './languages.ts';

const parsers: Partial<Record<Language, Promise<Parse>>> = {};

export const extract: Extract = async (language, source) => {
  const { extractor, respellings } = FAMILY_OF[language];
  const parse = await (parsers[language] ??= loadParser(language, extractor, respellings));
  try {
    // Neither a byte order mark nor the kind of line end may change a fact.
    return collect(parse(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')), extractor);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    const tokens = { hashes: new Uint32Array(), lines: new Uint32Array() };
    return { hasErrors: true, pastLimit: error.message, symbols: [], calls: [], imports: [], tokens };
  }
};
