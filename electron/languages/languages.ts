import { posix } from 'node:path';
import type { Language } from '../facts/raw-tables.ts';
import type { Family } from './base/family.ts';
import { go } from './go/go.ts';
import { javascript } from './javascript/javascript.ts';
import { python } from './python/python.ts';
import { rust } from './rust/rust.ts';

export const FAMILY_OF: Record<Language, Family> = {
  rust,
  typescript: javascript,
  tsx: javascript,
  javascript,
  python,
  go,
};

export const FAMILIES: readonly Family[] = [...new Set(Object.values(FAMILY_OF))];

const BY_ENDING = new Map(FAMILIES.flatMap(({ endings }) => Object.entries(endings)));

export function languageOf(path: string): Language | null {
  return BY_ENDING.get(posix.extname(path)) ?? null;
}
