import { LRUCache } from 'lru-cache';
import type { Result } from '../../shared/contract.ts';
import type { Problem } from '../facts/define-fold.ts';
import { FOLDS } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { type Condition, ofMembers } from './lenses-selection.ts';

/** Whether a row is a problem, or part of one. */
export function isProblem({ threshold, among = 'TRUE' }: Problem): Condition {
  return threshold === undefined
    ? { sql: `(${among})`, params: [] }
    : { sql: `("${threshold.column}" >= ? AND (${among}))`, params: [threshold.from] };
}

/** Keyed by the state of a cell's rows, so a push costs a count of those cells only whose rows it changed. */
const counts = new LRUCache<string, number>({ max: 20_000 });

/** Call it within one read transaction. */
export function countProblems(db: Database, members: readonly string[]): Result<'lenses.problems'> {
  const ofAll = ofMembers('repo', members);
  const readStamps = db.prepare<unknown[], { repo: string }>(
    `SELECT name, repo, snapshot_id, writes FROM lens_runs WHERE name = ? AND ${ofAll.sql}`,
  );
  return FOLDS.flatMap(({ name, problem }) => {
    if (problem === undefined) return [];
    const { sql, params } = isProblem(problem);
    const count = db
      .prepare<unknown[], number>(
        `SELECT count(${problem.oneFor === undefined ? '*' : `DISTINCT ${problem.oneFor}`}) FROM "${name}" WHERE repo = ? AND ${sql}`,
      )
      .pluck();
    let problems = 0;
    for (const stamp of readStamps.all(name, ofAll.params)) {
      const key = JSON.stringify(stamp);
      const ofMember = counts.get(key) ?? count.get(stamp.repo, params) ?? 0;
      counts.set(key, ofMember);
      problems += ofMember;
    }
    return { name, problems };
  });
}
