import type { Commit } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

/** A row of `commits`, with its row of `file_changes`. */
export interface StoredCommit {
  ord: number;
  id: string;
  /** JSON: their ords. */
  parents: string;
  contact: string;
  author: string;
  committedAtMs: number;
  subject: string;
  /** JSON: a list of `LoggedChange`. */
  changes: string;
}

const PAGE_COMMITS = 2000;

export function countCommits(db: Database, repo: string): number {
  return (
    statement<number>(db, 'SELECT coalesce(max(ord) + 1, 0) FROM commits WHERE repo = ?').pluck().get(repo) ??
    0
  );
}

export function findCommit(db: Database, repo: string, id: string): number | undefined {
  return statement<number>(db, 'SELECT ord FROM commits INDEXED BY commits_by_id WHERE repo = ? AND id = ?')
    .pluck()
    .get(repo, id);
}

export function readParents(db: Database, repo: string, ord: number): number[] {
  const parents = statement<string>(db, 'SELECT parents FROM commits WHERE repo = ? AND ord = ?')
    .pluck()
    .get(repo, ord);
  return JSON.parse(parents ?? '[]') as number[];
}

/** The commits from `from` up to but without `to`. */
export function readStoredCommits(db: Database, repo: string, from: number, to: number): StoredCommit[] {
  const range = 'WHERE repo = ? AND ord >= ? AND ord < ? ORDER BY ord';
  // Two scans take a third of the time of a join.
  const changes = statement<string>(db, `SELECT changes FROM file_changes ${range}`)
    .pluck()
    .all(repo, from, to);
  return statement<[string, string, string, string, number, string]>(
    db,
    `SELECT id, parents, contact, author, committed_at, subject FROM commits ${range}`,
  )
    .raw()
    .all(repo, from, to)
    .map(([id, parents, contact, author, committedAtMs, subject], at) => ({
      ord: from + at,
      id,
      parents,
      contact,
      author,
      committedAtMs,
      subject,
      changes: changes[at] as string,
    }));
}

/** The commits from `from` to the head, a page at a time, so that no history is in memory whole. */
export function* pageStoredCommits(db: Database, repo: string, from: number): Generator<StoredCommit[]> {
  for (
    let page;
    (page = readStoredCommits(db, repo, from, from + PAGE_COMMITS)).length > 0;
    from += page.length
  )
    yield page;
}

export function toCommit({ id, parents, author, committedAtMs, subject }: StoredCommit): Commit {
  const bracket = author.indexOf('<');
  return {
    id,
    authorName: author.slice(0, bracket).trim(),
    authorEmail: author.slice(bracket + 1, -1).toLowerCase(),
    committedAtMs,
    subject,
    isMerge: parents.includes(','),
  };
}
