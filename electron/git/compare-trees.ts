import { decodePath } from './fields.ts';
import type { ObjectReader } from './read-blobs.ts';
import { type TreeEntry, kindOf } from './read-tree.ts';

/** Past this many changed files and folders, listing the whole tree is as quick, and gives sizes without reading files. */
const MAX_CHANGES = 1000;
const MAX_TREE_BYTES = 16 * 2 ** 20;
const FOLDER_MODE = /^0?40000$/;

/** A folder that differs. Its path has one character for each byte. Either tree is absent where the folder is. */
interface Folder {
  path: string;
  trees: [before: string | undefined, after: string | undefined];
}

/**
 * By path, each file that differs between two commits, with null for one that is gone. Null in all if they are many.
 * Not `git diff-tree`, which holds the whole difference in memory before it gives any: a few objects can name a billion files.
 */
export async function compareTrees(
  objects: ObjectReader,
  before: string,
  after: string,
): Promise<Map<string, TreeEntry | null> | null> {
  const changes = new Map<string, TreeEntry | null>();
  const folders: Folder[] = [{ path: '', trees: [`${before}^{tree}`, `${after}^{tree}`] }];
  for (const { path: folder, trees } of folders) {
    const read = await Array.fromAsync(
      objects.read(
        'tree',
        trees.filter((id) => id !== undefined),
        MAX_TREE_BYTES,
      ),
    );
    if (read.some(({ content }) => content === null)) return null;
    const [was, is] = trees.map((id) =>
      entriesOf(id === undefined ? null : read.shift()?.content, after.length / 2),
    ) as [Entries, Entries];

    for (const name of new Set([...was.keys(), ...is.keys()])) {
      const [old, now] = [was.get(name), is.get(name)];
      if (old === now) continue;
      const [from, to] = [old, now].map(splitEntry);
      if (from?.isFolder || to?.isFolder)
        folders.push({
          path: `${folder}${name}/`,
          trees: [from?.isFolder ? from.id : undefined, to?.isFolder ? to.id : undefined],
        });
      const path = decodePath(Buffer.from(folder + name, 'latin1'));
      if (to?.isFolder === false)
        changes.set(path, { path, blob: to.id, kind: kindOf(to.mode), bytes: null });
      else if (from?.isFolder === false) changes.set(path, null);
    }
    if (changes.size + folders.length > MAX_CHANGES) return null;
  }
  return changes;
}

/** By name: the mode, a space, and the bytes of the id. */
export type Entries = Map<string, string>;

/** A tree is "mode SP name NUL id" for each entry, with the id in binary. */
export function entriesOf(tree: Buffer | null | undefined, idBytes: number): Entries {
  const entries: Entries = new Map();
  const text = tree?.toString('latin1') ?? '';
  for (let at = 0, end; (end = text.indexOf('\0', at)) !== -1; at = end + 1 + idBytes) {
    const name = text.indexOf(' ', at) + 1;
    entries.set(text.slice(name, end), text.slice(at, name) + text.slice(end + 1, end + 1 + idBytes));
  }
  return entries;
}

export function splitEntry(
  entry: string | undefined,
): { mode: string; id: string; isFolder: boolean } | undefined {
  if (entry === undefined) return undefined;
  const mode = entry.slice(0, entry.indexOf(' '));
  return {
    mode,
    id: Buffer.from(entry.slice(mode.length + 1), 'latin1').toString('hex'),
    isFolder: FOLDER_MODE.test(mode),
  };
}
