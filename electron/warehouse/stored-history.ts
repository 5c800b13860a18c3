import { type Author, AuthorRules, type Trailer, addressOf } from '../facts/authors.ts';
import type { Commit } from '../facts/raw-tables.ts';
import type { LoggedChange } from '../git/read-log.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import type { HistoryRules } from './history-rules.ts';

/** A row of `commits`, with its rows of `file_changes` and `credits`. */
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
  folder: string;
  credits: readonly StoredCredit[];
}

interface StoredCredit {
  ord: number;
  trailer: Trailer;
  contact: string;
  author: string;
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

/** The ords of the commits that these ids name, ascending. An abbreviation that fits several names none. */
export function findCommits(db: Database, repo: string, ids: readonly string[]): number[] {
  const select = statement<number>(
    db,
    'SELECT ord FROM commits INDEXED BY commits_by_id WHERE repo = ? AND id >= ? AND id < ? LIMIT 2',
  ).pluck();
  const found = ids.map((id) => select.all(repo, id, `${id}g`)).filter((ords) => ords.length === 1);
  return [...new Set(found.flat())].sort((a, b) => a - b);
}

export interface Layout {
  id: string;
  folder: string;
  origin: number;
}

export function readLayout(db: Database, repo: string, ord: number): Layout | undefined {
  return statement<Layout>(db, 'SELECT id, folder, origin FROM commits WHERE repo = ? AND ord = ?').get(
    repo,
    ord,
  );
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
  const credits = Map.groupBy(
    statement<StoredCredit>(db, `SELECT ord, trailer, contact, author FROM credits ${range}, place`).all(
      repo,
      from,
      to,
    ),
    ({ ord }) => ord,
  );
  return statement<[string, string, string, string, number, string, string]>(
    db,
    `SELECT id, parents, contact, author, committed_at, subject, folder FROM commits ${range}`,
  )
    .raw()
    .all(repo, from, to)
    .map(([id, parents, contact, author, committedAtMs, subject, folder], at) => ({
      ord: from + at,
      id,
      parents,
      contact,
      author,
      committedAtMs,
      subject,
      changes: changes[at] as string,
      folder,
      credits: credits.get(from + at) ?? [],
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

/** Its changes, with the paths that they have in the member. */
export function changesOf({ changes, folder }: StoredCommit): LoggedChange[] {
  const logged = JSON.parse(changes) as LoggedChange[];
  for (const change of folder === '' ? [] : logged) {
    change[1] = folder + change[1];
    if (change[4] !== undefined) change[4] = folder + change[4];
  }
  return logged;
}

/** Reads stored commits by a member's rules. */
export class CommitReader {
  readonly rules: AuthorRules;
  readonly ignored: ReadonlySet<number>;
  readonly #authors = new Map<string, Author>();

  constructor({ people, ignored }: HistoryRules) {
    this.rules = new AuthorRules(people);
    this.ignored = new Set(ignored);
  }

  read({ ord, id, parents, author, credits, committedAtMs, subject }: StoredCommit): Commit {
    const own = this.#authors.get(author) ?? this.rules.authorOf(author);
    this.#authors.set(author, own);
    const authors: [Author, ...Author[]] = [own];
    for (const credit of credits) {
      const named = this.rules.authorOf(credit.author, credit.trailer);
      if (!authors.some((other) => addressOf(other) === addressOf(named))) authors.push(named);
    }
    const [isMerge, isIgnored] = [parents.includes(','), this.ignored.has(ord)];
    return { id, authors, committedAtMs, subject, isMerge, isIgnored };
  }
}
