import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import type { Basis } from './generation.ts';

/** A row of `lens_runs`: what a cell's stored rows were folded at. */
export interface Stamp {
  repo: string;
  name: string;
  generation: string;
  basis: Basis;
  /** Of its own rows. */
  contentId: string;
  foldedAtMs: number;
  rows: number;
  durationMs: number;
  whyEmpty: string | null;
  /** That of the republish which the rows were folded from. Null for rows that were carried over from format 1. */
  sequence: number | null;
  /** How many commits of the history they have seen. */
  commits: number;
  summary: object | null;
  /** It rises with each fold that writes a row. */
  writes: number;
}

type Stored = Omit<Stamp, 'basis' | 'summary'> & { basis: string; summary: string };

const SELECT = `SELECT repo, name, generation, basis, snapshot_id AS contentId, folded_at AS foldedAtMs,
  row_count AS rows, duration_ms AS durationMs, why_empty AS whyEmpty, sequence, commits, summary, writes
  FROM lens_runs`;

function decode(stored: Stored): Stamp {
  return {
    ...stored,
    basis: JSON.parse(stored.basis) as Basis,
    summary: JSON.parse(stored.summary) as Stamp['summary'],
  };
}

/** Rows from before a Repopulate never count: it is pressed when they are suspected of not matching their id. */
export function holdsRows(stamp: Stamp | null | undefined, contentId: string, epoch: number): boolean {
  return stamp?.contentId === contentId && stamp.basis.epoch === epoch;
}

export function readStamps(db: Database): Stamp[] {
  return db.prepare<[], Stored>(SELECT).all().map(decode);
}

export function readStamp(db: Database, repo: string, name: string): Stamp | null {
  const stored = statement<Stored>(db, `${SELECT} WHERE repo = ? AND name = ?`).get(repo, name);
  return stored === undefined ? null : decode(stored);
}

export function writeStamp(db: Database, stamp: Stamp): void {
  statement(
    db,
    `REPLACE INTO lens_runs VALUES (@repo, @name, @generation, @basis, @contentId, @foldedAtMs, @rows, @durationMs,
       @whyEmpty, @sequence, @commits, @summary, @writes)`,
  ).run({ ...stamp, basis: JSON.stringify(stamp.basis), summary: JSON.stringify(stamp.summary) });
}

export function deleteStamps(db: Database, repo: string): void {
  db.prepare('DELETE FROM lens_runs WHERE repo = ?').run(repo);
}
