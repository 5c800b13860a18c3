import { compareTrees } from '../git/compare-trees.ts';
import { type TreeEntry, checkFileCount, readTree } from '../git/read-tree.ts';
import { GitError } from '../git/run-git.ts';
import { isManifest } from '../languages/manifests.ts';
import type { Database } from '../sqlite/database.ts';
import { type StoredFile, countFiles, readStoredFiles } from '../warehouse/stored-files.ts';
import type { Source } from './source.ts';

/** Files as the head has them and as they are stored, by path: all of them, or only those that differ. */
export interface Comparison {
  isWhole: boolean;
  tree: ReadonlyMap<string, TreeEntry>;
  stored: ReadonlyMap<string, StoredFile>;
}

export function isAttributeFile(path: string): boolean {
  return path === '.gitattributes' || path.endsWith('/.gitattributes');
}

/** `storedHead` is the commit that the stored rows are of, or null if today's rules would give other rows for it. */
export async function compareFiles(
  db: Database,
  { repo, mirrorDir, head, objects }: Source,
  storedHead: string | null,
): Promise<Comparison> {
  const storedAt = (paths?: Iterable<string>): Map<string, StoredFile> =>
    new Map(readStoredFiles(db, repo, paths).map((file) => [file.path, file]));
  if (head === null) return { isWhole: true, tree: new Map(), stored: storedAt() };

  const changes = storedHead === null ? null : await compareTrees(objects, storedHead, head).catch(unlessGit);
  // An attribute can apply to any file, and a manifest can inherit from any other.
  if (changes === null || changes.keys().some((path) => isAttributeFile(path) || isManifest(path)))
    return { isWhole: true, tree: await readTree(mirrorDir, head), stored: storedAt() };

  const tree = new Map(
    [...changes].flatMap(([path, entry]) => (entry === null ? [] : [[path, entry] as const])),
  );
  const stored = storedAt(changes.keys());
  if (tree.size > stored.size) checkFileCount(countFiles(db, repo) + tree.size - stored.size);
  return { isWhole: false, tree, stored };
}

/** The mirror may have dropped a head that was force-pushed away. If it is damaged, reading the whole tree says so. */
function unlessGit(error: unknown): null {
  if (error instanceof GitError) return null;
  throw error;
}
