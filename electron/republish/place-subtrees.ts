import { locateParents } from '../git/locate-parents.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import type { Database } from '../sqlite/database.ts';
import type { Placement } from '../warehouse/staged-commits.ts';
import { type Layout, readLayout } from '../warehouse/stored-history.ts';
import type { Source } from './source.ts';

/**
 * Gives each new commit its `origin` and `folder`, and returns the folder that the last kept commit must have.
 * A merge shows no diff in the log, and diffing all would double its cost. So only the trees of those are read that
 * join commits of different origins: the import of another history, and each later pull from it.
 */
export async function placeSubtrees(
  db: Database,
  { repo, mirrorDir }: Source,
  kept: number,
  placements: readonly Placement[],
  newIdOf: (ord: number) => string | undefined,
): Promise<string> {
  // The republish's own reader is busy with the head's files. This one starts only if there is such a merge.
  await using objects = new ObjectReader(mirrorDir);
  const layoutOf = (ord: number): Layout => readLayout(db, repo, ord) as Layout;
  const idOf = (ord: number): string => newIdOf(ord) ?? layoutOf(ord).id;
  const parentsOf = (placement: Placement): number[] => JSON.parse(placement.parents) as number[];

  /** By a merge's ord, the folder that it puts each parent in. */
  const moves = new Map<number, string[]>();
  for (const placement of placements) {
    const { ord } = placement;
    const parents = parentsOf(placement);
    let origins = parents.map((parent) => (placements[parent - kept] ?? layoutOf(parent)).origin);
    if (origins.some((origin) => origin !== origins[0])) {
      const folders = await locateParents(objects, idOf(ord), parents.map(idOf));
      if (folders.some((folder) => folder !== '')) moves.set(ord, folders);
      origins = origins.filter((_, at) => folders[at] === '');
    }
    placement.origin = origins.reduce((first, origin) => Math.min(first, origin), ord);
  }

  // A commit with several children goes by the one that brought it into the order: depth first, first parent first.
  let keptFolder: string | undefined;
  const reached = new Set<number>();
  const due = moves.size === 0 ? [] : [{ ord: kept + placements.length - 1, folder: '' }];
  for (let next = due.pop(); next; next = due.pop()) {
    const { ord, folder } = next;
    const placement = placements[ord - kept];
    // The line of first parents is the first to come to a kept commit.
    if (placement === undefined) keptFolder ??= folder;
    if (placement === undefined || reached.has(ord)) continue;
    reached.add(ord);
    placement.folder = folder;
    const parents = parentsOf(placement).map((parent, at) => ({
      ord: parent,
      folder: folder + (moves.get(ord)?.[at] ?? ''),
    }));
    due.push(...parents.reverse());
  }
  return keptFolder ?? '';
}
