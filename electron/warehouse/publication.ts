import type { Census } from '../facts/census.ts';
import type { Database } from '../sqlite/database.ts';
import { deleteParses } from './stored-parses.ts';
import { statement } from '../sqlite/statement.ts';

/** A (table, member)'s content id, and the member's head when it last moved. */
export interface TableContent {
  id: string;
  head: string | null;
}

/** What a member's raw tables were last written from. */
export interface Publication {
  repo: string;
  /** Null for a repository with no commits. */
  head: string | null;
  /** Of the member's settings, the extractors' versions and a shallow mirror's boundary. */
  fingerprint: string;
  partialHistory: boolean;
  /** It rises by one with each republish of the member. */
  sequence: number;
  /** The `sequence` of the last republish that did more to the history than append to it. */
  rewrittenAt: number;
  /** Null if it was published in format 1. */
  census: Census | null;
  /** By raw table. */
  contents: Record<string, TableContent>;
}

interface PublicationRow extends Omit<Publication, 'partialHistory' | 'rewrittenAt' | 'census' | 'contents'> {
  census: string;
  rewritten_at: number;
  partial_history: number;
  /** `contents`, under the name that the column was released with. */
  snapshots: string;
}

const MEMBER_TABLES = [
  'publications',
  'commits',
  'file_changes',
  'credits',
  'history_rules',
  'files',
  'changed_paths',
  'manifest_deps',
  'parse_holds',
  'change_lines',
  'changes',
  'change_findings',
  'open_findings',
];

function decode({ partial_history, rewritten_at, census, snapshots, ...rest }: PublicationRow): Publication {
  return {
    ...rest,
    partialHistory: partial_history === 1,
    rewrittenAt: rewritten_at,
    census: JSON.parse(census) as Publication['census'],
    contents: JSON.parse(snapshots) as Publication['contents'],
  };
}

/** In order of name. */
export function readPublications(db: Database): Publication[] {
  return db.prepare<[], PublicationRow>('SELECT * FROM publications ORDER BY repo').all().map(decode);
}

export function readPublication(db: Database, repo: string): Publication | null {
  const row = statement<PublicationRow>(db, 'SELECT * FROM publications WHERE repo = ?').get(repo);
  return row ? decode(row) : null;
}

export function writePublication(db: Database, publication: Publication): void {
  const { repo, head, fingerprint, partialHistory, contents, sequence, rewrittenAt, census } = publication;
  statement(db, 'REPLACE INTO publications VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(
    repo,
    head,
    fingerprint,
    Number(partialHistory),
    JSON.stringify(contents),
    sequence,
    rewrittenAt,
    JSON.stringify(census),
  );
  // What follows a member's first head was pushed, however late its changes are first listed.
  statement(db, 'INSERT INTO change_lines (repo, base) VALUES (?, ?) ON CONFLICT DO NOTHING').run(repo, head);
}

/** Forgets a member, with its raw rows. Its parses are left to `collectParses`. */
export function deletePublication(db: Database, repo: string): void {
  db.transaction(() => {
    for (const table of MEMBER_TABLES) db.prepare(`DELETE FROM ${table} WHERE repo = ?`).run(repo);
  }).immediate();
}

/** Deletes up to `limit` parses that nothing refers to, and says how many. With none to delete it takes no lock. */
export function collectParses(db: Database, limit: number): number {
  const unused = db
    .prepare<[number], number>(
      `SELECT id FROM parses
       WHERE NOT EXISTS (SELECT 1 FROM files WHERE parse_key = key) AND key NOT IN (SELECT parse_key FROM parse_holds)
       LIMIT ?`,
    )
    .pluck();
  if (unused.get(1) === undefined) return 0;
  return db
    .transaction(() => {
      const ids = unused.all(limit);
      deleteParses(db, ids);
      return ids.length;
    })
    .immediate();
}
