import type { RawTables } from '../../facts/raw-tables.ts';
import type { Import } from '../../facts/source-facts.ts';

export type ImportInput = Pick<RawTables, 'imports' | 'manifest_deps'>;

/** The member's files that an import in `path` means: none for an outside package. */
export type Resolver = (path: string, fact: Import) => string[];
