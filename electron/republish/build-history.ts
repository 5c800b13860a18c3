import { type LoggedCommit, readLog } from '../git/read-log.ts';
import { mapPeople } from '../git/map-people.ts';
import type { StoredCommit } from '../warehouse/stored-history.ts';

/** A commit that has no place yet. */
interface Unplaced extends Omit<StoredCommit, 'parents'> {
  parentIds: string[];
}

/**
 * The head's whole history, of which git reads only what `stored` lacks. A stored row that keeps its place is
 * given back as the same object.
 */
export async function buildHistory(
  mirrorDir: string,
  head: string,
  stored: readonly StoredCommit[],
): Promise<readonly StoredCommit[]> {
  const storedHead = stored.at(-1)?.id ?? null;
  if (head === storedHead) return stored;

  const storedOrds = new Map(stored.map(({ id }, ord) => [id, ord]));
  const fresh = new Map<string, Unplaced>();
  for await (const batch of readLog(mirrorDir, head, storedHead)) {
    for (const commit of batch) if (!storedOrds.has(commit.id)) fresh.set(commit.id, toUnplaced(commit));
  }

  function find(id: string): Unplaced {
    const commit = stored[storedOrds.get(id) ?? -1];
    if (commit) {
      const parentIds = (JSON.parse(commit.parents) as number[]).map((ord) => stored[ord]?.id ?? '');
      return { ...commit, parentIds };
    }
    const unplaced = fresh.get(id);
    if (!unplaced) throw new Error(`git log did not list commit ${id}`);
    return unplaced;
  }

  // Depth first, first parent first, each commit after its parents. The graph alone decides that order, and the
  // history of any commit on the head's line of first parents is a prefix of it: a plain push only appends.
  let placed: StoredCommit[] = [];
  let ords = new Map<string, number>();
  const path = [find(head)];
  for (let commit = path.at(-1); commit; commit = path.at(-1)) {
    const next = commit.parentIds.find((id) => !ords.has(id));
    if (next === storedHead && placed.length === 0) {
      placed = [...stored];
      ords = new Map(storedOrds);
    } else if (next !== undefined) {
      path.push(find(next));
    } else {
      const { id, parentIds, contact, author, committedAtMs, subject, changes } = commit;
      const parents = JSON.stringify(parentIds.map((parent) => ords.get(parent)));
      const before = stored[placed.length];
      const isSame = before?.id === id && before.parents === parents;
      ords.set(id, placed.length);
      placed.push(isSame ? before : { id, parents, contact, author, committedAtMs, subject, changes });
      path.pop();
    }
  }
  return placed;
}

function toUnplaced({ id, parents, name, email, committedAtMs, subject, changes }: LoggedCommit): Unplaced {
  const contact = `${name} <${email}>`;
  return {
    id,
    parentIds: parents,
    contact,
    author: contact,
    committedAtMs,
    subject,
    changes: JSON.stringify(changes),
  };
}

/** The history with every author as the head's `.mailmap` has them. `known` rows were mapped by that same file. */
export async function mapAuthors(
  mirrorDir: string,
  mailmapBlob: string | null,
  history: readonly StoredCommit[],
  known: readonly StoredCommit[],
): Promise<StoredCommit[]> {
  const authors = new Map(known.map(({ contact, author }) => [contact, author]));
  const contacts = [...new Set(history.map(({ contact }) => contact))].filter(
    (contact) => !authors.has(contact),
  );
  const mapped = await mapPeople(mirrorDir, mailmapBlob, contacts);
  contacts.forEach((contact, at) => authors.set(contact, mapped[at] ?? contact));
  return history.map((commit) => {
    const author = authors.get(commit.contact) ?? commit.contact;
    return author === commit.author ? commit : { ...commit, author };
  });
}
