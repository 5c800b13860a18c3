import { posix } from 'node:path';
import type { Language } from '../../warehouse/raw-tables.ts';

/** Raise a language's version with every change that gives other facts: its files are then parsed again. */
export const EXTRACTOR_VERSIONS: Record<Language, number> = {
  rust: 1,
  typescript: 1,
  tsx: 1,
  javascript: 1,
  python: 1,
  go: 1,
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
