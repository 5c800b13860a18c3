import { openControl } from '../electron/control/control.ts';
import { FOLDS } from '../electron/lenses/folds.ts';
import { DAY_MS, MINUTE_MS } from '../shared/time.ts';

const PAST_MS = 28 * DAY_MS;

/**
 * Adds about `jobCount` made-up job rows to a data folder, as pushes spread over four weeks,
 * each with its yield and its lag. For benchmarks only.
 */
export function addPastActivity(
  dataDir: string,
  workspace: string,
  members: string[],
  jobCount: number,
): void {
  const steps = [
    { kind: 'workspace_fetch', name: null, lengthMs: 300 },
    { kind: 'workspace_republish', name: null, lengthMs: 700 },
    ...FOLDS.map(({ kind, name }) => ({ kind, name, lengthMs: 40 })),
  ];
  const control = openControl(dataDir);
  // One transaction of this size would otherwise spill to the disk at every row.
  control.pragma('cache_size = -300000');
  control.pragma('temp_store = MEMORY');
  const addJob = control.prepare(
    `INSERT INTO jobs (kind, key, repo, status, cause, queued_at, started_at, ended_at, reason)
     VALUES (?, ?, ?, ?, 'push', ?, ?, ?, ?)`,
  );
  const addYield = control.prepare(
    `INSERT INTO holds (state, hold, started_at, ended_at) VALUES ('yielding', '{}', ?, ?)`,
  );
  const addLag = control.prepare('INSERT INTO lag_episodes (repo, started_at, ended_at) VALUES (?, ?, ?)');
  const pushes = Math.ceil(jobCount / steps.length);
  // However few they are, one is in the last hour, which is what Lag opens on.
  const lastMs = Date.now() - MINUTE_MS;
  control.transaction(() => {
    for (let push = 0; push < pushes; push++) {
      const repo = members[push % members.length];
      const seenMs = lastMs - Math.floor(((pushes - 1 - push) * PAST_MS) / pushes);
      let atMs = seenMs;
      for (const [step, { kind, name, lengthMs }] of steps.entries()) {
        const key = [kind, workspace, repo, name].filter(Boolean).join(':');
        const failed = (push * steps.length + step) % 9973 === 0;
        const endMs = atMs + Math.round(lengthMs * (0.5 + ((push * 7919) % 101) / 50));
        addJob.run(
          kind,
          key,
          repo,
          failed ? 'failed' : 'done',
          seenMs,
          atMs,
          endMs,
          failed ? 'A made-up failure' : null,
        );
        if (kind === 'workspace_republish') addYield.run(atMs, endMs);
        atMs = endMs;
      }
      addLag.run(repo, seenMs, atMs);
    }
  })();
  control.close();
}
