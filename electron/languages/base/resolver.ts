import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import type { Ecosystem, ManifestDep } from '../../facts/manifest-dep.ts';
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

type Imported = ReadonlyMap<string, string | null>;

/** For a file, what the manifest of its package makes of each import name: a path of the member, or null for one outside. */
export function importsByPackage(
  deps: readonly ManifestDep[],
  ecosystem: Ecosystem,
): (path: string) => Imported {
  const byFolder = new Map<string, Map<string, string | null>>();
  for (const { path, role, imported } of deps.filter((dep) => dep.ecosystem === ecosystem)) {
    if (role !== 'publishes' && !imported) continue;
    const names = byFolder.get(posix.dirname(path)) ?? new Map<string, string | null>();
    byFolder.set(posix.dirname(path), names);
    if (imported) names.set(imported.as, names.get(imported.as) ?? imported.from);
  }
  const byFile = new Map<string, Imported>();
  return (path) => {
    const names =
      byFile.get(path) ??
      byFolder.get(foldersAbove(path).find((dir) => byFolder.has(dir)) ?? '') ??
      new Map();
    byFile.set(path, names);
    return names;
  };
}
