import { posix } from 'node:path';
import type { Import } from '../../republish/facts.ts';
import type { RawTables } from '../../warehouse/raw-tables.ts';

export type ImportInput = Pick<RawTables, 'imports' | 'manifest_deps'>;

/** The member's files that an import in `path` means: none for an outside package. */
export type Resolver = (path: string, fact: Import) => string[];

/** The folders that hold `path`, nearest first, down to `.`. */
export function foldersAbove(path: string): string[] {
  const dir = posix.dirname(path);
  return dir === path ? [] : [dir, ...foldersAbove(dir)];
}

export function isInside(path: string, dir: string): boolean {
  return dir === '.' || path.startsWith(`${dir}/`);
}
