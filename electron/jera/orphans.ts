import type { Database } from 'better-sqlite3';
import { MAX_STRIKES, SET_ASIDE } from './faults.ts';

const OPEN = `status IN ('queued', 'running')`;

export function hasOpenJobs(db: Database): boolean {
  return db.prepare(`SELECT 1 FROM jobs WHERE ${OPEN}`).get() !== undefined;
}

/** At boot. The queue lived in memory, so whatever has not ended belongs to a process that is gone. */
export function stopOrphans(db: Database, nowMs: number): void {
  db.transaction(() => {
    db.prepare(
      `INSERT INTO faults (key, failures, crashes)
       SELECT key, 0, 1 FROM jobs WHERE status = 'running' AND kind IN ('feed', 'lens')
       ON CONFLICT DO UPDATE SET crashes = crashes + 1`,
    ).run();
    db.prepare(
      `UPDATE faults SET error = ? WHERE crashes >= ? AND key IN (SELECT key FROM jobs WHERE status = 'running')`,
    ).run(`It was running when the engine died. ${SET_ASIDE}`, MAX_STRIKES);
    stopOpenWork(db, nowMs, 'Its process is gone: the engine was killed or crashed.');
  })();
}

/** Ends every open job and hold, but for a pause, which outlives the engine. */
export function stopOpenWork(db: Database, nowMs: number, reason: string): void {
  db.prepare(`UPDATE jobs SET status = 'stopped', ended_at = ?, reason = ? WHERE ${OPEN}`).run(nowMs, reason);
  db.prepare(`UPDATE holds SET ended_at = ? WHERE ended_at IS NULL AND state <> 'paused'`).run(nowMs);
}
