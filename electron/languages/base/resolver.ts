import type { RawTables } from '../../facts/raw-tables.ts';
import type { Import } from '../../facts/source-facts.ts';

export type ImportInput = Pick<RawTables, 'imports' | 'manifest_deps'>;

export interface Resolver {
  /** The member's files that an import in `path` means: none for an outside package. */
  resolve(path: string, fact: Import): string[];
  /** Whether the compiler drops the import, because nothing but types comes of it. */
  isErased?(path: string, fact: Import, target: string): boolean;
  /** Whether one file's module lies inside the other's, in a language whose modules nest. */
  isNested?(path: string, other: string): boolean;
}
