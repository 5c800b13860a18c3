import { posix } from 'node:path';
import type { Language } from '../facts/raw-tables.ts';

/** Raise a language's version with every change that gives other facts: its files are then parsed again. */
export const EXTRACTOR_VERSIONS: Record<Language, number> = {
  rust: 2,
  typescript: 2,
  tsx: 2,
  javascript: 2,
  python: 2,
  go: 2,
};

const BY_EXTENSION: Record<string, Language> = {
  '.rs': 'rust',
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'tsx',
  '.js': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.jsx': 'javascript',
  '.py': 'python',
  '.pyi': 'python',
  '.go': 'go',
};

export function languageOf(path: string): Language | null {
  return BY_EXTENSION[posix.extname(path)] ?? null;
}
