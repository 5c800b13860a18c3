import type { ManifestDep } from '../facts/manifest-dep.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import { readTree } from '../git/read-tree.ts';
import { isManifest } from '../languages/manifests.ts';
import { buildFiles } from '../republish/build-files.ts';
import { isAttributeFile } from '../republish/compare-files.ts';
import { ALL_REUSABLE } from '../republish/fingerprint.ts';
import { openDatabase } from '../sqlite/database.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';

/** The `manifest_deps` that a republish of this commit would give. No other source is read. */
export async function readManifestsAt(
  gitDir: string,
  commit: string,
  exclude: readonly string[],
): Promise<ManifestDep[]> {
  const whole = await readTree(gitDir, commit);
  const tree = new Map(whole.entries().filter(([path]) => isManifest(path) || isAttributeFile(path)));
  await using objects = new ObjectReader(gitDir);
  using opened = new DisposableStack();
  const db = opened.adopt(openDatabase(':memory:', WAREHOUSE_MIGRATIONS), (own) => own.close());
  const source = { repo: '', mirrorDir: gitDir, head: commit, objects };
  const { deps } = await buildFiles(
    db,
    source,
    exclude,
    { isWhole: true, tree, stored: new Map() },
    ALL_REUSABLE,
  );
  return deps ?? [];
}
