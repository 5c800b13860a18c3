import type { Database } from '../sqlite/database.ts';

export interface CommitRef {
  repo: string;
  commit: string;
}

export const keyOf = ({ repo, commit }: CommitRef): string => `${commit} ${repo}`;

type Judged = CommitRef & { judgedAt: number };

/** The source of the findings that the rules raise on a change. */
export const CHANGE_SOURCE = 'change';

const JUDGED_CHANGES = `SELECT repo, commit_id AS "commit", judged_at AS judgedAt FROM judged_commits WHERE source = '${CHANGE_SOURCE}'`;

/** False if the findings from that source have been judged before. */
export function markJudged(
  control: Database,
  { repo, commit }: CommitRef,
  source: string,
  nowMs: number,
): boolean {
  return (
    control
      .prepare(
        'INSERT OR IGNORE INTO judged_commits (repo, commit_id, source, judged_at) VALUES (?, ?, ?, ?)',
      )
      .run(repo, commit, source, nowMs).changes > 0
  );
}

export function isJudged(control: Database, { repo, commit }: CommitRef, source: string): boolean {
  const select = control.prepare(
    'SELECT 1 FROM judged_commits WHERE repo = ? AND commit_id = ? AND source = ?',
  );
  return select.get(repo, commit, source) !== undefined;
}

export function lastJudgedChange(control: Database): Judged | undefined {
  return control.prepare<[], Judged>(`${JUDGED_CHANGES} ORDER BY judged_at DESC, id DESC LIMIT 1`).get();
}

/** The changes that were pushed in a period, however long before it they were committed. Oldest first. */
export function changesJudgedIn(control: Database, fromMs: number, beforeMs: number): Judged[] {
  return control
    .prepare<number[], Judged>(
      `${JUDGED_CHANGES} AND judged_at >= ? AND judged_at < ? ORDER BY judged_at, id`,
    )
    .all(fromMs, beforeMs);
}
