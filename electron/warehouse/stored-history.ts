import type { Commit } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';

/** A row of `commits`, with its row of `file_changes`. Its place in a list is its `ord`. */
export interface StoredCommit {
  id: string;
  parents: string;
  contact: string;
  author: string;
  committedAtMs: number;
  subject: string;
  changes: string;
}

export function readStoredCommits(db: Database, repo: string): StoredCommit[] {
  // Two scans take a third of the time of a join.
  const changes = db
    .prepare<[string], string>('SELECT changes FROM file_changes WHERE repo = ? ORDER BY ord')
    .pluck()
    .all(repo);
  return db
    .prepare<[string], [string, string, string, string, number, string]>(
      'SELECT id, parents, contact, author, committed_at, subject FROM commits WHERE repo = ? ORDER BY ord',
    )
    .raw()
    .all(repo)
    .map(([id, parents, contact, author, committedAtMs, subject], ord) => ({
      id,
      parents,
      contact,
      author,
      committedAtMs,
      subject,
      changes: changes[ord] as string,
    }));
}

/** Turns the stored rows, `before`, into `after`. A row that is the same object in both is not written. */
export function writeStoredCommits(
  db: Database,
  repo: string,
  before: readonly StoredCommit[],
  after: readonly StoredCommit[],
): void {
  const writeCommit = db.prepare('REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
  const writeChanges = db.prepare('REPLACE INTO file_changes VALUES (?, ?, ?)');
  after.forEach((commit, ord) => {
    if (commit === before[ord]) return;
    const { id, parents, contact, author, committedAtMs, subject, changes } = commit;
    writeCommit.run(repo, ord, id, parents, contact, author, committedAtMs, subject);
    if (changes !== before[ord]?.changes) writeChanges.run(repo, ord, changes);
  });
  for (const table of ['commits', 'file_changes']) {
    db.prepare(`DELETE FROM ${table} WHERE repo = ? AND ord >= ?`).run(repo, after.length);
  }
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
