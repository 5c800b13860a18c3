import { posix } from 'node:path';
import type { Language } from '../facts/raw-tables.ts';
import type { Family } from './base/family.ts';
import { c } from './c/c.ts';
import { csharp } from './csharp/csharp.ts';
import { go } from './go/go.ts';
import { java } from './java/java.ts';
import { javascript } from './javascript/javascript.ts';
import { python } from './python/python.ts';
import { rust } from './rust/rust.ts';

export const FAMILY_OF: Record<Language, Family> = {
  rust,
  typescript: javascript,
  tsx: javascript,
  javascript,
  vue: javascript,
  svelte: javascript,
  python,
  go,
  java,
  csharp,
  c,
  cpp: c,
};

export const FAMILIES: readonly Family[] = [...new Set(Object.values(FAMILY_OF))];

const BY_ENDING = new Map(FAMILIES.flatMap(({ endings }) => Object.entries(endings)));

export function languageOf(path: string): Language | null {
  return BY_ENDING.get(posix.extname(path)) ?? null;
}

export function readsImportsOf(path: string): boolean {
  const language = languageOf(path);
  return language !== null && FAMILY_OF[language].reads.includes('imports');
}
