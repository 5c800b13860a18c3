import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Cron } from 'croner';
import type { ScheduledJob } from '../../shared/contract/alerts.ts';
import type { Hold } from '../../shared/contract/ledger.ts';
import { type PauseId, SCHEDULE_OPERATOR } from '../../shared/contract/pause.ts';
import { describeHold, plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { isSamePause, pausesOf } from '../../shared/pauses.ts';
import { formatDuration, HOUR_MS, MINUTE_MS, SECOND_MS, toIso } from '../../shared/time.ts';
import { type AttemptResult, DurableQueue, type Row } from '../dispatch/durable-queue.ts';
import { timezoneOf } from '../workspace/on-call-settings.ts';
import { requireMember } from '../workspace/workspace.ts';
import { type AlertHost, ask } from './alert-host.ts';
import type { DigestRun } from './findings-digest.ts';

export const JOB_CLAIM_LIMIT_MS = 2 * MINUTE_MS;
const PRUNE_BATCH_ROWS = 500;
const PRUNE_BUDGET_MS = MINUTE_MS;
const SHORTEST_PRUNE_INTERVAL_MS = 10 * SECOND_MS;
const ENDED_SHOWN = 10;
// A recurring job gives way to its next run. A Repopulate waits some hours for another to end.
const MAX_TRIES = { snapshot: 6, prune: 6, findings_digest: 6, resume: Infinity, repopulate: 30 };

/** Deletes at most `limit` rows that ended before `beforeMs`, and says how many. */
export type Pruner = (beforeMs: number, limit: number) => number | Promise<number>;

export interface Chores {
  takeSnapshot(folder: string | null): Promise<void>;
  pruners: Pruner[];
  /** Answers with the outcome. */
  sendDigest(run: DigestRun): Promise<string>;
}

type Job =
  | { kind: 'snapshot' | 'findings_digest'; schedule: string; timezone: string }
  | { kind: 'prune'; retentionMs: number }
  | { kind: 'resume'; since: string; until: string; by: string }
  | { kind: 'repopulate'; repo: string | null; by: string };

export interface ScheduledJobs {
  list(): ScheduledJob[];
  repopulateAt(atMs: number, repo: string | null, operator: string): number;
  cancel(id: number, operator: string): Promise<void>;
  retry(id: number): void;
  stop(): Promise<void>;
}

/**
 * A Repopulate is written by its operator. The other kinds are derived, from the settings and from the
 * pauses in force, so they are right whoever changed those and whether or not an engine ran then.
 */
export function startScheduledJobs(host: AlertHost, chores: Chores, onChange: () => void): ScheduledJobs {
  const queue = new DurableQueue<Job>(host, {
    name: 'scheduled',
    claimLimitMs: JOB_CLAIM_LIMIT_MS,
    maxTries: (job) => MAX_TRIES[job.kind],
    perform: ([row], signal) => perform(row, signal),
    onChange,
    onEnded: () => reconcile(),
  });
  let timedPauses = resumesFor(host.ledger().chain.hold);

  function stillHolds(id: PauseId): boolean {
    return pausesOf(host.ledger().chain.hold).some((pause) => isSamePause(pause, id));
  }

  async function perform({ payload: job, dueAt }: Row<Job>, signal: AbortSignal): Promise<AttemptResult> {
    const workspace = host.workspace();
    switch (job.kind) {
      case 'snapshot':
        await chores.takeSnapshot(workspace.snapshots.folder ?? null);
        return { ok: true, outcome: 'Taken' };
      case 'findings_digest': {
        const { schedule, timezone } = job;
        const [before] = new Cron(schedule, { timezone }).previousRuns(1, new Date(dueAt));
        const firstFromMs = before?.getTime() ?? 0;
        return { ok: true, outcome: await chores.sendDigest({ schedule, firstFromMs, signal }) };
      }
      case 'prune':
        return prune(host.clock.now() - workspace.retention.jobs, signal);
      case 'resume': {
        const isInForce = stillHolds(job);
        if (isInForce)
          await ask(host, SCHEDULE_OPERATOR, (engine) => engine.request('jera.resume', { only: job }));
        // The next `ledger.changed` may be a while, and until then this pause would look due again.
        const { hold } = host.ledger().chain;
        timedPauses = resumesFor(hold);
        if (stillHolds(job)) return { ok: false, outcome: 'The pause is still in force' };
        if (!isInForce) return { ok: true, outcome: 'That pause had already ended' };
        return {
          ok: true,
          outcome: hold?.state === 'paused' ? 'Ended, and another pause goes on' : 'Resumed',
        };
      }
      case 'repopulate': {
        if (job.repo !== null && !workspace.members.some(({ name }) => name === job.repo))
          return { ok: false, final: true, outcome: `${job.repo} is no longer a member` };
        const params = { repo: job.repo ?? undefined };
        const answer = await ask(host, job.by, (engine) => engine.request('repopulate.start', params));
        if (!answer.accepted)
          return { ok: false, outcome: `Repopulate #${answer.runningJobId} is still running` };
        const held = answer.heldBy === null ? '' : `. ${describeHold(answer.heldBy, host.clock.now())}`;
        return { ok: true, outcome: `Started as job #${answer.jobId}${held}` };
      }
    }
  }

  async function prune(beforeMs: number, signal: AbortSignal): Promise<AttemptResult> {
    const deadline = host.clock.now() + PRUNE_BUDGET_MS;
    let pruned = 0;
    // In turns, so that a long backlog in one table starves no other.
    const unfinished = [...chores.pruners];
    for (let pruner = unfinished.shift(); pruner !== undefined; pruner = unfinished.shift()) {
      if (signal.aborted || host.clock.now() > deadline)
        return { ok: true, outcome: `Pruned ${plural(pruned, 'row')}, and left the rest for the next run` };
      const count = await pruner(beforeMs, PRUNE_BATCH_ROWS);
      pruned += count;
      if (count < PRUNE_BATCH_ROWS) continue;
      unfinished.push(pruner);
      await yieldToEventLoop();
    }
    return { ok: true, outcome: `Pruned ${plural(pruned, 'row')}` };
  }

  function derivedJobs(): Job[] {
    const workspace = host.workspace();
    const { schedule } = workspace.snapshots;
    const jobs: Job[] = [{ kind: 'prune', retentionMs: workspace.retention.jobs }];
    if (schedule !== undefined) jobs.push({ kind: 'snapshot', schedule, timezone: timezoneOf(workspace) });
    const { alerts } = workspace;
    for (const line of new Set([alerts, ...alerts.webhooks].flatMap((one) => one.findings_digest ?? [])))
      jobs.push({ kind: 'findings_digest', schedule: line, timezone: timezoneOf(workspace) });
    return [...jobs, ...timedPauses];
  }

  /** Leaves exactly one open row for each derived job. A run missed while no engine ran happens once. */
  function reconcile(): void {
    const nowMs = host.clock.now();
    const wanted = derivedJobs();
    const rows = queue.select(
      `lane <> 'repopulate' AND (ended_at IS NULL OR (state = 'cancelled' AND due_at > ?))`,
      nowMs,
    );
    for (const { id, state, payload } of rows) {
      if (state === 'pending' && !wanted.some((job) => isDeepStrictEqual(job, payload))) queue.remove(id);
    }
    for (const job of wanted) {
      const own = rows.filter((row) => isDeepStrictEqual(job, row.payload));
      if (own.some((row) => row.state !== 'cancelled')) continue;
      const dueAt = nextRun(job, Math.max(nowMs, ...own.map((row) => row.dueAt)));
      if (dueAt !== null) queue.add(job.kind, job, dueAt);
    }
  }

  function find(id: number, state: 'pending' | 'dead'): Row<Job> {
    const row = queue.get(id);
    if (row === undefined) throw new ConsoleError('usage', `There is no scheduled job #${id}.`);
    if (row.state === state) return row;
    const now = row.state === 'claimed' ? 'running' : row.state;
    throw new ConsoleError('refused', `Scheduled job #${id} is ${now}, and not ${state}.`);
  }

  const unsubscribe = host.subscribe((event) => {
    if (event.name === 'ledger.changed' && event.payload.chain.state !== 'offline') {
      const latest = resumesFor(event.payload.chain.hold);
      if (isDeepStrictEqual(latest, timedPauses)) return;
      timedPauses = latest;
    } else if (event.name !== 'workspace.changed') return;
    reconcile();
  });
  reconcile();
  // A verb that hosts its own engine must not be refused by a pause that has run out.
  queue.start(host.longLived ? {} : { only: (row) => row.payload.kind === 'resume' });

  return {
    list() {
      const open = queue.open().sort((a, b) => a.dueAt - b.dueAt);
      const ended = queue.select(
        `ended_at IS NOT NULL AND id IN (
           SELECT id FROM (
             SELECT id, state, lane, row_number() OVER (PARTITION BY lane, state ORDER BY ended_at DESC) AS place
             FROM dispatches WHERE queue = 'scheduled' AND ended_at IS NOT NULL)
           WHERE place <= iif(state = 'done' AND lane IN ('snapshot', 'prune', 'findings_digest'), 1, ?))
         ORDER BY ended_at DESC, id DESC`,
        ENDED_SHOWN,
      );
      return [...open, ...ended].map(toScheduledJob);
    },
    repopulateAt(atMs, repo, by) {
      if (repo !== null) requireMember(host.workspace(), repo);
      if (atMs < host.clock.now() - MINUTE_MS)
        throw new ConsoleError('usage', `${toIso(atMs)} has passed. Give a time to come, or repopulate now.`);
      return queue.add('repopulate', { kind: 'repopulate', repo, by }, atMs);
    },
    async cancel(id, operator) {
      const { payload } = find(id, 'pending');
      queue.cancel(id);
      if (payload.kind === 'resume' && stillHolds(payload))
        await ask(host, operator, (engine) => engine.request('jera.stayPaused', payload));
      timedPauses = resumesFor(host.ledger().chain.hold);
      reconcile();
    },
    retry(id) {
      queue.revive(find(id, 'dead').id);
    },
    stop() {
      unsubscribe();
      return queue.stop();
    },
  };
}

function resumesFor(hold: Hold | null): Job[] {
  return pausesOf(hold).flatMap(({ since, until, by }) =>
    until === null ? [] : { kind: 'resume', since, until, by },
  );
}

function nextRun(job: Job, afterMs: number): number | null {
  switch (job.kind) {
    case 'snapshot':
    case 'findings_digest':
      return new Cron(job.schedule, { timezone: job.timezone }).nextRun(new Date(afterMs))?.getTime() ?? null;
    case 'prune':
      return afterMs + Math.max(SHORTEST_PRUNE_INTERVAL_MS, Math.min(job.retentionMs, HOUR_MS));
    case 'resume':
      return Date.parse(job.until);
    case 'repopulate':
      return null;
  }
}

function describeJob(job: Job): string {
  switch (job.kind) {
    case 'snapshot':
      return `Take a snapshot (${job.schedule}, ${job.timezone})`;
    case 'findings_digest':
      return `Send the digest of findings (${job.schedule}, ${job.timezone})`;
    case 'prune':
      return `Prune history older than ${formatDuration(job.retentionMs)}`;
    case 'resume':
      return 'End the pause';
    case 'repopulate':
      return `Repopulate ${job.repo ?? 'the workspace'}`;
  }
}

function toScheduledJob({ id, state, dueAt, attempts, payload }: Row<Job>): ScheduledJob {
  return {
    id,
    kind: payload.kind,
    description: describeJob(payload),
    recurring: 'schedule' in payload || payload.kind === 'prune',
    by: 'by' in payload ? payload.by : null,
    state,
    dueAt: toIso(dueAt),
    attempts,
  };
}
