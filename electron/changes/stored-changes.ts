import type { Change, Totals } from '../../shared/contract/changes.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { MAX_OF_A_CHANGE } from '../../shared/findings.ts';
import type { Carried } from '../findings/judge.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

/** So many of a member's latest changes can be gone on from after a force-push, and are worked out again by new terms. */
const LATEST = 200;

const IN_LINE = 'repo = ? AND withdrawn IS NULL';
const DUE = `${IN_LINE} AND terms IS NOT 'kept' AND terms IS NOT ?`;

/** A row of `change_lines`. */
export interface Line {
  base: string | null;
  isFilled: 0 | 1;
  head: string | null;
  openAt: string | null;
  openTerms: string | null;
  totals: string | null;
}

/** A change's place in its line. */
export interface Link {
  id: string;
  position: number;
  committedAtMs: number;
}
const LINK = 'id, position, committed_at AS committedAtMs';

/** What working out a change gives. */
export interface Outcome extends Pick<
  Change,
  'introduced' | 'fixed' | 'unread' | 'totals' | 'authors' | 'kind'
> {
  files: number;
  unreadable: string | null;
  carried: Carried;
}

export function readLine(db: Database, repo: string): Line | undefined {
  return statement<Line>(
    db,
    `SELECT base, is_filled AS isFilled, head, open_at AS openAt, open_terms AS openTerms, totals
     FROM change_lines WHERE repo = ?`,
  ).get(repo);
}

export function readLink(db: Database, repo: string, id: string): Link | undefined {
  return statement<Link>(db, `SELECT ${LINK} FROM changes WHERE ${IN_LINE} AND id = ?`).get(repo, id);
}

export function readOldestLink(db: Database, repo: string): Link | undefined {
  return statement<Link>(db, `SELECT ${LINK} FROM changes WHERE ${IN_LINE} ORDER BY position LIMIT 1`).get(
    repo,
  );
}

export function countChanges(db: Database, repo: string): number {
  return statement<number>(db, `SELECT count(*) FROM changes WHERE ${IN_LINE}`).pluck().get(repo) ?? 0;
}

/** The oldest change that is not worked out by these terms. */
export function readFirstDue(db: Database, repo: string, terms: string): Link | undefined {
  return statement<Link>(db, `SELECT ${LINK} FROM changes WHERE ${DUE} ORDER BY position LIMIT 1`).get(
    repo,
    terms,
  );
}

export function countDue(db: Database, repo: string, terms: string): { all: number; pushed: number } {
  return statement<{ all: number; pushed: number }>(
    db,
    `SELECT count(*) AS "all", total(NOT filled_in AND sequence IS NULL) AS pushed FROM changes WHERE ${DUE}`,
  ).get(repo, terms) as { all: number; pushed: number };
}

/** The last readable change before this position, or else the line's base, and what it handed on. */
export function readPrevious(
  db: Database,
  repo: string,
  position: number,
): { id: string | null; carried: Carried } {
  const row = statement<{ id: string; carried: string | null }>(
    db,
    `SELECT id, carried FROM changes WHERE ${IN_LINE} AND position < ? AND totals IS NOT NULL ORDER BY position DESC LIMIT 1`,
  ).get(repo, position);
  return {
    id: row?.id ?? readLine(db, repo)?.base ?? null,
    carried: JSON.parse(row?.carried ?? '{}') as Carried,
  };
}

/** A `sequence` is a time at least, so that it goes on rising when the warehouse is rebuilt. */
export function writeOutcome(
  db: Database,
  repo: string,
  { id, position }: Link,
  terms: string,
  outcome: Outcome,
  nowMs: number,
): void {
  const { introduced, fixed, unread, files, totals, carried, authors, kind, unreadable } = outcome;
  const counts = { introduced: introduced.length, fixed: fixed.length, unread: unread.length, files };
  const json = [authors, counts, unread.slice(0, MAX_OF_A_CHANGE), totals, carried].map(
    (value) => value && JSON.stringify(value),
  );
  statement(
    db,
    `UPDATE changes SET terms = ?, kind = ?, unreadable = ?, authors = ?, counts = ?, unread = ?, totals = ?, carried = ?,
       sequence = coalesce(sequence, max(?, (SELECT coalesce(max(sequence), 0) + 1 FROM changes)))
     WHERE repo = ? AND id = ?`,
  ).run(terms, kind, unreadable, ...json, Math.floor(nowMs), repo, id);
  statement(db, 'DELETE FROM change_findings WHERE repo = ? AND change = ?').run(repo, id);
  const insert = statement(db, 'INSERT INTO change_findings VALUES (?, ?, ?, ?, ?, ?, ?)');
  [introduced, fixed].forEach((findings, isFixed) =>
    findings.forEach((finding, place) =>
      insert.run(repo, id, isFixed, place, finding.id, finding.rule, JSON.stringify(finding)),
    ),
  );
  const setEarlier = (what: string, back: number): unknown =>
    statement(db, `UPDATE changes SET ${what} WHERE ${IN_LINE} AND position = ?`).run(repo, position - back);
  setEarlier(`terms = 'kept'`, LATEST);
  setEarlier('carried = NULL', LATEST + 1);
}

export function writeOpenFindings(
  db: Database,
  repo: string,
  { commit, terms, totals }: { commit: string | null; terms: string; totals: Totals },
  findings: readonly Finding[],
): void {
  const stored = new Map(
    statement<[string, string]>(db, 'SELECT id, finding FROM open_findings WHERE repo = ?').raw().all(repo),
  );
  for (const finding of findings) {
    const json = JSON.stringify(finding);
    if (stored.get(finding.id) !== json)
      statement(db, 'REPLACE INTO open_findings VALUES (?, ?, ?)').run(repo, finding.id, json);
    stored.delete(finding.id);
  }
  for (const id of stored.keys())
    statement(db, 'DELETE FROM open_findings WHERE repo = ? AND id = ?').run(repo, id);
  statement(db, 'UPDATE change_lines SET open_at = ?, open_terms = ?, totals = ? WHERE repo = ?').run(
    commit,
    terms,
    JSON.stringify(totals),
    repo,
  );
}
