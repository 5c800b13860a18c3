import { type Entries, entriesOf, splitEntry } from './compare-trees.ts';
import { decodePath } from './fields.ts';
import type { ObjectReader } from './read-blobs.ts';

/** The folder of a history whose files the merge did not take. No path in a tree starts so. */
export const NOWHERE = '/';

const MAX_TREE_BYTES = 16 * 2 ** 20;
/** For one merge. A few objects can name a billion folders. */
const MAX_COMPARISONS = 5000;
/** How strongly a file or folder that the merge brought speaks for a place. */
const EVIDENCE = { sameFolder: 100, sameFile: 10, sameName: 1 };

/** A folder's tree in the merge, and in the parent that the merge is compared with. */
type Change = [after: string, before: string | undefined];

/**
 * For each parent of a merge, the folder in which the merge has that parent's files: '' for the root, else a path that
 * ends in '/'. It goes by the trees, since only `git subtree add` says so in its message.
 */
export async function locateParents(
  objects: ObjectReader,
  merge: string,
  parents: readonly string[],
): Promise<string[]> {
  const [merged, first, ...others] = [merge, ...parents].map((id) => `${id}^{tree}`) as [
    string,
    string,
    ...string[],
  ];
  const trees = new Trees(objects, merge.length / 2);
  const top = await trees.read(merged);
  const folders: string[] = [];
  for (const other of others) {
    const entries = [...(await trees.read(other))];
    // The merge may have brought nothing because the files were there already.
    const wasThere = 2 * entries.filter(([name, entry]) => top.get(name) === entry).length >= entries.length;
    folders.push((await trees.locate(other, [merged, first])) ?? (wasThere ? '' : NOWHERE));
  }
  const hasStayed = (await trees.read(first)).keys().every((name) => top.has(name));
  return [hasStayed ? '' : ((await trees.locate(first, [merged, others[0]])) ?? ''), ...folders];
}

class Trees {
  readonly #objects: ObjectReader;
  readonly #idBytes: number;
  readonly #read = new Map<string, Entries>();
  #comparisons = 0;

  constructor(objects: ObjectReader, idBytes: number) {
    this.#objects = objects;
    this.#idBytes = idBytes;
  }

  async read(tree: string | undefined): Promise<Entries> {
    if (tree === undefined) return new Map();
    if (!this.#read.has(tree))
      for await (const { content } of this.#objects.read('tree', [tree], MAX_TREE_BYTES))
        this.#read.set(tree, entriesOf(content, this.#idBytes));
    return this.#read.get(tree) as Entries;
  }

  /** The folder under which `tree` explains most of what the merge brought, the highest of equals. */
  async locate(tree: string, root: Change): Promise<string | undefined> {
    this.#comparisons = 0;
    let best: { path: string; evidence: number } | undefined;
    const folders = [{ path: '', change: root }];
    for (const { path, change } of folders) {
      const evidence = await this.#weigh(tree, change);
      if (evidence > (best?.evidence ?? 0)) best = { path, evidence };
      for (const { name, inner } of await this.#brought(change))
        if (inner) folders.push({ path: `${path}${name}/`, change: inner });
    }
    return best && decodePath(Buffer.from(best.path, 'latin1'));
  }

  async #weigh(tree: string, change: Change): Promise<number> {
    const entries = await this.read(tree);
    let evidence = 0;
    for (const { name, entry, inner } of await this.#brought(change)) {
      const own = splitEntry(entries.get(name));
      if (entries.get(name) === entry) evidence += inner ? EVIDENCE.sameFolder : EVIDENCE.sameFile;
      else if (own?.isFolder && inner) evidence += await this.#weigh(own.id, inner);
      else if (own?.isFolder === false && !inner) evidence += EVIDENCE.sameName;
    }
    return evidence;
  }

  /** A folder's entries that are new or changed. Those that are folders have `inner`. */
  async #brought([after, before]: Change): Promise<{ name: string; entry: string; inner?: Change }[]> {
    if (++this.#comparisons > MAX_COMPARISONS) return [];
    const [is, was] = [await this.read(after), await this.read(before)];
    return [...is]
      .filter(([name, entry]) => was.get(name) !== entry)
      .map(([name, entry]) => {
        const [now, old] = [entry, was.get(name)].map(splitEntry);
        return now?.isFolder
          ? { name, entry, inner: [now.id, old?.isFolder ? old.id : undefined] }
          : { name, entry };
      });
  }
}
