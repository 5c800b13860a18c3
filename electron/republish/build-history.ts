import { DigestSum, digest } from '../facts/digest.ts';
import { readLog } from '../git/read-log.ts';
import type { Credit } from '../git/read-trailers.ts';
import type { Database } from '../sqlite/database.ts';
import { type Placement, stageCommit } from '../warehouse/staged-commits.ts';
import {
  type StoredCommit,
  countCommits,
  findCommit,
  pageStoredCommits,
  readLayout,
  readParents,
} from '../warehouse/stored-history.ts';
import { placeSubtrees } from './place-subtrees.ts';
import type { Source } from './source.ts';

/** The history that was last published, if it can be built on. */
export interface PublishedHistory {
  head: string | null;
  changesId: string | undefined;
}

export interface BuiltHistory {
  /** How many of the stored commits keep their place. */
  kept: number;
  /** The commits that follow those. */
  placements: Placement[];
  /** The content id of `file_changes`. */
  changesId: string;
}

/** A commit that has no place yet. A parent is an id, or the ord of a commit that is kept. */
interface Unplaced {
  id: string;
  staged: number;
  parents: (string | number)[];
  contact: string;
  credits: readonly Credit[];
  /** A digest of its changes, or null if it has none. */
  changes: string | null;
  ord: number | undefined;
}

const NO_CHANGES = '[]';
const NO_CREDITS: readonly Credit[] = [];

/**
 * Stages the commits that the stored history lacks, and works out the head's order: depth first, first parent first,
 * each commit after its parents. The graph alone decides that order, and the history of any commit on the head's line
 * of first parents is a prefix of it. So a plain push only appends, and a force-push only replaces the end.
 */
export async function buildHistory(
  db: Database,
  source: Source,
  published: PublishedHistory | null,
): Promise<BuiltHistory> {
  const { repo, mirrorDir, head } = source;
  const changesId = new DigestSum(published?.changesId);
  if (head === null) return { kept: 0, placements: [], changesId: new DigestSum().id };
  const storedOrd = (id: string): number | undefined => (published ? findCommit(db, repo, id) : undefined);
  const unplaced = new Map<string, Unplaced>();
  // One string for each author, and not one for each commit.
  const contacts = new Map<string, string>();

  const shared = (contact: string): string =>
    contacts.get(contact) ?? (contacts.set(contact, contact), contact);

  function stage(
    commit: Pick<StoredCommit, 'id' | 'contact' | 'committedAtMs' | 'subject' | 'changes'>,
    parents: Unplaced['parents'],
    credits: readonly Credit[],
  ): Unplaced {
    const staged = {
      id: commit.id,
      staged: stageCommit(db, repo, commit),
      parents,
      contact: shared(commit.contact),
      credits:
        credits.length === 0
          ? NO_CREDITS
          : credits.map(([trailer, named]): Credit => [trailer, shared(named)]),
      changes: commit.changes === NO_CHANGES ? null : digest(commit.changes),
      ord: undefined,
    };
    unplaced.set(commit.id, staged);
    return staged;
  }

  if (head !== published?.head) {
    for await (const batch of readLog(mirrorDir, head, published?.head ?? null)) {
      db.transaction(() => {
        for (const { name, email, changes, parents, credits, ...commit } of batch) {
          if (storedOrd(commit.id) === undefined)
            stage(
              { ...commit, contact: `${name} <${email}>`, changes: JSON.stringify(changes) },
              parents,
              credits,
            );
        }
      })();
    }
  }

  let firstStored: string | number | undefined = head;
  while (typeof firstStored === 'string' && unplaced.has(firstStored))
    firstStored = unplaced.get(firstStored)?.parents[0];
  const kept = sharedPrefix(db, repo, typeof firstStored === 'string' ? storedOrd(firstStored) : undefined);

  // The stored commits past that may come again, in other places.
  const tailIds: string[] = [];
  for (const page of published ? pageStoredCommits(db, repo, kept) : []) {
    db.transaction(() => {
      for (const commit of page) {
        const parents = (JSON.parse(commit.parents) as number[]).map((ord) => tailIds[ord - kept] ?? ord);
        const credits = commit.credits.map(({ trailer, contact }): Credit => [trailer, contact]);
        const { changes } = stage(commit, parents, credits);
        if (changes !== null) changesId.remove([commit.ord, commit.parents, commit.folder, changes]);
        tailIds.push(commit.id);
      }
    })();
  }

  function ordOf(commit: string | number): number | undefined {
    if (typeof commit === 'number') return commit;
    const ord = unplaced.has(commit) ? unplaced.get(commit)?.ord : (storedOrd(commit) ?? null);
    if (ord === null)
      throw new Error(
        `commit ${commit} is neither stored nor in git's log: was the member removed meanwhile?`,
      );
    return ord;
  }

  const placed: Unplaced[] = [];
  const placements: Placement[] = [];
  const path = ordOf(head) === undefined ? [unplaced.get(head)] : [];
  for (let commit = path.at(-1); commit; commit = path.at(-1)) {
    const ords = commit.parents.map(ordOf);
    const next = commit.parents[ords.indexOf(undefined)];
    if (next !== undefined) {
      path.push(unplaced.get(next as string));
      continue;
    }
    const { contact, credits, staged } = commit;
    const ord = (commit.ord = kept + placements.length);
    placed.push(commit);
    placements.push({
      ord,
      parents: JSON.stringify(ords),
      contact,
      credits,
      staged,
      origin: ord,
      folder: '',
    });
    path.pop();
  }

  const keptFolder = await placeSubtrees(db, source, kept, placements, (ord) => placed[ord - kept]?.id);
  // A merge that moves the files of its first parent has come or gone, and with it every path has changed.
  if (kept > 0 && keptFolder !== readLayout(db, repo, kept - 1)?.folder)
    return buildHistory(db, source, null);
  for (const { ord, parents, folder } of placements) {
    const changes = placed[ord - kept]?.changes;
    if (changes) changesId.add([ord, parents, folder, changes]);
  }
  return { kept, placements, changesId: changesId.id };
}

/** The length of the history of the last commit that is on the line of first parents of both `ord` and the stored head. */
function sharedPrefix(db: Database, repo: string, ord = -1): number {
  let storedHead = ord === -1 ? -1 : countCommits(db, repo) - 1;
  while (ord !== storedHead) {
    if (ord > storedHead) ord = readParents(db, repo, ord)[0] ?? -1;
    else storedHead = readParents(db, repo, storedHead)[0] ?? -1;
  }
  return ord + 1;
}
