import { LRUCache } from 'lru-cache';
import { addressOf } from '../facts/authors.ts';
import type { CommitChanges, Contributor, History, Revision } from '../facts/history.ts';
import type { Commit, FileChange, HistoryTable, RawTables } from '../facts/raw-tables.ts';
import { statement } from '../sqlite/statement.ts';
import { FollowedFiles, type Identity } from '../warehouse/followed-files.ts';
import { readHistoryRules } from '../warehouse/history-rules.ts';
import { type Address, readAddress, readJoined } from '../warehouse/stored-addresses.ts';
import {
  CommitReader,
  type StoredCommit,
  changesOf,
  countCommits,
  pageStoredCommits,
  readStoredCommits,
} from '../warehouse/stored-history.ts';
import type { Connections } from './connections.ts';

// Several folds in a row ask for the same files and commits. These keep about 20 MB each.
const REVISIONS_KEPT = 300_000;
const PATHS_KEPT = 1_000_000;
const CHANGES_KEPT = 100_000;
const COMMITS_KEPT = 256;
const PATHS_A_COMMIT = 20;
const CHANGES_A_COMMIT = 3;

export interface HistoryReader extends History {
  /** The files at the head that the commits made in this span of time changed, its ends included. */
  pathsBetween(fromMs: number, toMs: number): string[];
  /** The files at the head that have no revision. */
  unrevisedPaths(): string[];
}

/** A member's history, whose files `followHistory` has followed to its head. It holds until the next republish. */
export function readHistory({ raw, derived }: Connections, repo: string): HistoryReader {
  const stored = new FollowedFiles(derived, repo);
  const identityOf = remembered((stay: number): Identity => stored.readIdentity(stay));
  const reader = new CommitReader(readHistoryRules(raw, repo));
  const people = new Map<string, Address[]>();
  /** All the addresses of the person who has this one, in order of first use. */
  function personWith(own: Address): Address[] {
    const known = people.get(own.address);
    if (known) return known;
    const all = own.joinedBy === null ? [own] : readJoined(derived, repo, own.joinedBy);
    for (const { address } of all) people.set(address, all);
    return all;
  }
  const addressesOf = (address: string): Address[] =>
    people.get(address) ?? personWith(readAddress(derived, repo, 'address', address) as Address);
  // Most revisions are one person's, and share this list.
  const aloneOf = remembered((id: number) => [
    (personWith(readAddress(derived, repo, 'id', id) as Address)[0] as Address).address,
  ]);
  /** The commits that were read first. None makes way, since a second pass over a long history would then find none. */
  const kept = new Map<number, CommitChanges>();
  let room = CHANGES_KEPT;
  // A stored commit is as large as its list of files, and each of those may ask for it.
  const lookedUp = new LRUCache<number, Commit>({
    max: COMMITS_KEPT,
    memoMethod: (ord) => reader.read(readStoredCommits(raw, repo, ord, ord + 1)[0] as StoredCommit),
  });
  const commit = (ord: number): Commit => kept.get(ord)?.commit ?? lookedUp.memo(ord);
  const identitiesIn = (ord: number): Identity[] =>
    (stored.readCommits(ord, ord + 1)[0] ?? []).map(identityOf);
  const length = countCommits(raw, repo);

  function readRevisions(today: string, file: number | null): Revision[] {
    const numbers = stored.readRevisions(today, file);
    const revisions: Revision[] = [];
    for (let at = 0; at < numbers.length; at += 4) {
      const [ord, atMs, files] = [numbers[at], numbers[at + 1], numbers[at + 3]] as [number, number, number];
      const by = numbers[at + 2] as number | number[];
      const people = typeof by === 'number' ? aloneOf(by) : [...new Set(by.flatMap(aloneOf))];
      revisions.push({ commit: ord, atMs, people, isIgnored: reader.ignored.has(ord), files });
    }
    return revisions
      .sort((a, b) => a.commit - b.commit)
      .filter(({ isIgnored }, at) => at === 0 || !isIgnored);
  }
  const revisionsByPath = new LRUCache<string, Revision[]>({
    maxSize: REVISIONS_KEPT,
    sizeCalculation: (revisions) => revisions.length + 1,
    memoMethod: (path) => readRevisions(path, null),
  });
  const pathsByCommit = new LRUCache<number, (string | null)[]>({
    maxSize: PATHS_KEPT,
    sizeCalculation: (paths) => paths.length + PATHS_A_COMMIT,
    memoMethod: (ord) =>
      kept.get(ord)?.changes.map(({ path, atHead, skipped }) => (atHead && !skipped ? path : null)) ??
      identitiesIn(ord).map(({ today, atHead, skipped }) => (atHead && !skipped ? today : null)),
  });

  return {
    length,
    head: length === 0 ? undefined : commit(length - 1),
    commit,
    *from(first): Generator<CommitChanges> {
      for (; kept.has(first); first++) yield kept.get(first) as CommitChanges;
      for (const page of pageStoredCommits(raw, repo, first)) {
        const start = page[0]?.ord ?? 0;
        const stays = stored.readCommits(start, start + page.length);
        for (const each of page) {
          const { ord } = each;
          const changes = changesOf(each).map(([status, pathThen, added, deleted], at): FileChange => {
            const { file, today, atHead, skipped } = identityOf(stays[ord - start]?.[at] as number);
            return { commit: ord, file, path: today, pathThen, atHead, skipped, status, added, deleted };
          });
          const read = { commit: reader.read(each), ord, changes };
          if ((room -= changes.length + CHANGES_A_COMMIT) > 0) kept.set(ord, read);
          yield read;
        }
      }
    },
    revisionsOf(file) {
      if (typeof file === 'string') return revisionsByPath.memo(file);
      return file.atHead ? revisionsByPath.memo(file.path) : readRevisions(file.path, file.file);
    },
    subjectsOf: (revisions) =>
      statement<string>(
        raw,
        'SELECT subject FROM json_each(?) CROSS JOIN commits ON repo = ? AND ord = value',
      )
        .pluck()
        .all(JSON.stringify(revisions.map((revision) => revision.commit)), repo),
    pathsIn: (ord) => pathsByCommit.memo(ord),
    identify: (author) => (addressesOf(addressOf(author))[0] as Address).address,
    contributor: remembered((identity: string) => contributorOf(addressesOf(identity))),
    pathsBetween: (fromMs, toMs) =>
      statement<number>(
        raw,
        'SELECT ord FROM commits INDEXED BY commits_by_time WHERE repo = ? AND committed_at BETWEEN ? AND ?',
      )
        .pluck()
        .all(repo, fromMs, toMs)
        .flatMap((ord) => identitiesIn(ord).flatMap(({ today, atHead }) => (atHead ? today : []))),
    unrevisedPaths: () => stored.readUnrevised(),
  };
}

/** The whole history in memory, for a fold that has no `per`. */
export function wholeHistory(history: History): Pick<RawTables, HistoryTable> {
  const all = [...history.from(0)];
  return { commits: all.map(({ commit }) => commit), file_changes: all.flatMap(({ changes }) => changes) };
}

function contributorOf(addresses: readonly Address[]): Contributor {
  return {
    name: addresses.reduce((latest, other) => (other.namedAt > latest.namedAt ? other : latest)).name,
    commits: addresses.reduce((sum, { commits }) => sum + commits, 0),
    lastAtMs: addresses.reduce((latest, { lastAtMs }) => Math.max(latest, lastAtMs), 0),
  };
}

function remembered<Question, Answer>(
  answer: (question: Question) => Answer,
): (question: Question) => Answer {
  const answers = new Map<Question, Answer>();
  return (question) =>
    answers.get(question) ?? (answers.set(question, answer(question)).get(question) as Answer);
}
