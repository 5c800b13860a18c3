import type { Credit } from '../git/read-trailers.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import type { StoredCommit } from './stored-history.ts';

// A republish keeps the commits that it has read in a temporary table: that takes neither memory nor the write lock.

/** Where a staged commit goes. */
export interface Placement extends Pick<StoredCommit, 'ord' | 'parents' | 'contact' | 'folder'> {
  origin: number;
  credits: readonly Credit[];
  /** Its number among the staged. */
  staged: number;
}

export function clearStagedCommits(db: Database, repo: string): void {
  statement(
    db,
    `CREATE TEMP TABLE IF NOT EXISTS staged_commits (
       number INTEGER PRIMARY KEY, repo TEXT, id TEXT, committed_at INTEGER, subject TEXT, changes TEXT)`,
  ).run();
  statement(db, 'DELETE FROM staged_commits WHERE repo = ?').run(repo);
}

/** Returns its number. */
export function stageCommit(
  db: Database,
  repo: string,
  { id, committedAtMs, subject, changes }: Pick<StoredCommit, 'id' | 'committedAtMs' | 'subject' | 'changes'>,
): number {
  const insert = statement(db, 'INSERT INTO staged_commits VALUES (NULL, ?, ?, ?, ?, ?)');
  return Number(insert.run(repo, id, committedAtMs, subject, changes).lastInsertRowid);
}

/** Keeps the member's first `kept` commits, and puts these after them. */
export function writeStagedCommits(
  db: Database,
  repo: string,
  kept: number,
  placements: readonly Placement[],
  authors: ReadonlyMap<string, string>,
): void {
  for (const table of ['commits', 'file_changes', 'credits'])
    statement(db, `DELETE FROM ${table} WHERE repo = ? AND ord >= ?`).run(repo, kept);
  const writeCommit = statement(
    db,
    'INSERT INTO commits SELECT repo, ?, id, ?, ?, ?, committed_at, subject, ?, ? FROM staged_commits WHERE number = ?',
  );
  const writeChanges = statement(
    db,
    'INSERT INTO file_changes SELECT repo, ?, changes FROM staged_commits WHERE number = ?',
  );
  const writeCredit = statement(db, 'INSERT INTO credits VALUES (?, ?, ?, ?, ?, ?)');
  for (const { ord, parents, contact, folder, origin, credits, staged } of placements) {
    writeCommit.run(ord, parents, contact, authors.get(contact) ?? contact, folder, origin, staged);
    writeChanges.run(ord, staged);
    credits.forEach(([trailer, named], place) =>
      writeCredit.run(repo, ord, place, trailer, named, authors.get(named) ?? named),
    );
  }
}
