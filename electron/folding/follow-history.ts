import { isDeepStrictEqual } from 'node:util';
import { type Followed, FollowedFiles, type RevisionNumbers } from '../warehouse/followed-files.ts';
import { readHistoryRules } from '../warehouse/history-rules.ts';
import type { Publication } from '../warehouse/publication.ts';
import { readChangedPaths, readStoredFiles } from '../warehouse/stored-files.ts';
import {
  CommitReader,
  type StoredCommit,
  changesOf,
  pageStoredCommits,
  readParents,
} from '../warehouse/stored-history.ts';
import { Ancestry } from './ancestry.ts';
import type { Connections } from './connections.ts';
import { FileFollower } from './follow-files.ts';
import { PeopleFollower } from './follow-people.ts';

/**
 * Brings a member's followed files up to this publication, by following the commits that are new. After a Repopulate,
 * a history that was rewritten or an attempt that was cut short, all commits are new.
 */
export function followHistory(
  { raw, derived }: Connections,
  publication: Publication,
  epoch: number,
): Followed {
  const { repo, sequence, rewrittenAt } = publication;
  const stored = new FollowedFiles(derived, repo);
  const write = (change: () => void): void => derived.transaction(change).immediate();
  const state = stored.readState();
  const before = state?.epoch === epoch && state.sequence >= rewrittenAt ? state : null;
  if (before?.sequence === sequence) return before;
  if (before === null) write(() => stored.deleteAll());

  const ancestry = new Ancestry({
    reachOf: (ord) => stored.readReach(ord),
    parentsOf: (ord) => readParents(raw, repo, ord),
  });
  const follower = new FileFollower(
    ancestry,
    (path) => (before ? stored.readKin(path) : []),
    stored.nextId('stays'),
  );
  const reader = new CommitReader(readHistoryRules(raw, repo));
  const people = new PeopleFollower(derived, repo, reader.rules, stored.nextId('addresses'));

  /** Returns the way to write what it found. */
  function followPage(page: readonly StoredCommit[]): () => void {
    const revisions = new Map<number, RevisionNumbers>();
    const followed = page.map((commit) => {
      const { ord, committedAtMs } = commit;
      const ids = people.follow(ord, reader.read(commit));
      const by = ids.length === 1 ? (ids[0] as number) : ids;
      const reach = ancestry.add(ord, JSON.parse(commit.parents) as number[]);
      const changes = changesOf(commit);
      const stays = changes.map(([, path, , , renamedFrom]) => follower.follow(ord, path, renamedFrom));
      for (const stay of stays) {
        if (!revisions.has(stay)) revisions.set(stay, []);
        revisions.get(stay)?.push(ord, committedAtMs, by, changes.length);
      }
      return { ord, reach, stays };
    });
    return () => {
      for (const { ord, reach, stays } of followed) stored.writeCommit(ord, reach, stays);
      for (const [stay, numbers] of revisions) stored.writeRevisions(stay, numbers);
    };
  }

  let commits = before?.commits ?? 0;
  // The last page is written with the rest, so that a push takes one transaction.
  let writePage = null as (() => void) | null;
  for (const page of pageStoredCommits(raw, repo, commits)) {
    if (writePage !== null) {
      write(() => {
        stored.writeState(null);
        writePage?.();
      });
    }
    writePage = followPage(page);
    commits += page.length;
  }

  const changedPaths = new Set(before ? readChangedPaths(raw, repo, before.sequence) : []);
  for (const path of changedPaths) follower.include(path);
  const files = readStoredFiles(raw, repo, before ? follower.paths() : undefined);
  const { identities, unrevised } = follower.identify(commits - 1, files);
  // Earlier changes now belong to another file, count or do not, or have left a path that no log names.
  const isReread = identities
    .entries()
    .some(
      ([{ stored: was }, now]) =>
        was !== null &&
        (was.file !== now.file ||
          was.skipped !== now.skipped ||
          (was.atHead && was.today !== now.today && !changedPaths.has(was.today))),
    );
  const after = {
    epoch,
    sequence,
    commits,
    rereadAt: before === null || isReread ? sequence : before.rereadAt,
  };
  write(() => {
    writePage?.();
    for (const [stay, identity] of identities)
      if (!isDeepStrictEqual(stay.stored, identity)) stored.writeStay(stay, identity);
    if (people.write()) after.rereadAt = sequence;
    stored.writeUnrevised(before ? follower.paths() : [], unrevised);
    stored.writeState(after);
  });
  return after;
}
