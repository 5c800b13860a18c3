import type { Clock } from '../../shared/clock.ts';
import type { Pushes } from '../chain/pushes.ts';
import type { Standing } from '../chain/standing.ts';
import type { ControlWriter } from '../control/control-writer.ts';

interface Parts {
  clock: Clock;
  writer: ControlWriter;
  standing: Standing;
  pushes: Pushes;
}

/** A member's open episode is the wait of its oldest unfolded push. When that is folded, the next one's opens. */
export function recordLag({ clock, writer, standing, pushes }: Parts): void {
  const { db } = writer;
  const open = db.prepare('INSERT OR IGNORE INTO lag_episodes (repo, started_at) VALUES (?, ?)');
  const end = db.prepare(
    `UPDATE lag_episodes SET ended_at = max(?, started_at)
     WHERE repo = ? AND ended_at IS NULL AND started_at IS NOT ?`,
  );
  const drop = db.prepare('DELETE FROM lag_episodes WHERE repo = ? AND ended_at IS NULL');

  const record = (repo: string, sinceMs: number | null): void => {
    const nowMs = clock.now();
    const isMember = standing.cellsOf(repo).length > 0;
    writer.write(() => {
      if (!isMember) return drop.run(repo);
      end.run(nowMs, repo, sinceMs);
      return sinceMs === null || open.run(repo, sinceMs);
    }, `lag:${repo}`);
  };
  pushes.on('behind', record);

  // What the last engine left open: its member may have been removed since.
  const left = db.prepare<[], string>('SELECT repo FROM lag_episodes WHERE ended_at IS NULL').pluck().all();
  for (const repo of left) {
    if (standing.cellsOf(repo).length === 0) pushes.forget(repo);
    record(repo, standing.behindSinceOf(repo));
  }
}
