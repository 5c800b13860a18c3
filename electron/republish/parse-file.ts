import { messageOf } from '../../shared/errors.ts';
import type { Language } from '../facts/raw-tables.ts';
import { extract } from '../languages/extract.ts';
import { type EncodedParse, encodeParse } from '../warehouse/stored-parses.ts';
import { markAsTest } from './test-modules.ts';

export interface FileToParse {
  key: string;
  path: string;
  language: Language;
  text: string;
  asTest: boolean;
}

export async function parseFile({ key, path, language, text, asTest }: FileToParse): Promise<EncodedParse> {
  const parsed = await extract(language, text).catch((cause: unknown) => {
    throw new Error(`${path} could not be parsed: ${messageOf(cause)}`, { cause });
  });
  return encodeParse(key, asTest ? markAsTest(parsed) : parsed);
}
