import type { Handlers } from '../../shared/contract/define.ts';
import type { Job, jobRequests } from '../../shared/contract/jobs.ts';
import { toIso } from '../../shared/time.ts';
import type { QueryContext } from './query-context.ts';

type JobRow = Omit<Job, 'queuedAt' | 'startedAt' | 'endedAt'> & {
  queued_at: number;
  started_at: number | null;
  ended_at: number | null;
};

const CONDITIONS = {
  id: 'id = @id',
  key: 'key = @key',
  status: 'status = @status',
  kind: 'kind = @kind',
  repo: 'repo = @repo',
  beforeId: 'id < @beforeId',
};

type Filter = Parameters<Handlers<typeof jobRequests, QueryContext>['jobs.list']>[0];

/** SQLite keeps no statistics here, so this says which filter is likely to leave the fewest rows. */
function narrowestIndex({ id, key, status, kind, repo }: Filter): string {
  if (id !== undefined) return '';
  if (key !== undefined) return 'INDEXED BY jobs_by_key';
  if (status !== undefined && status !== 'done' && status !== 'skipped') return 'INDEXED BY jobs_by_status';
  if (kind === 'repopulate' || kind === 'exclusive') return 'INDEXED BY jobs_by_kind';
  return repo === undefined ? '' : 'INDEXED BY jobs_by_repo';
}

export function listJobs(filter: Filter, { control }: Pick<QueryContext, 'control'>): Job[] {
  const conditions = Object.entries(CONDITIONS).flatMap(([name, sql]) =>
    filter[name as keyof Filter] === undefined ? [] : sql,
  );
  const where = conditions.join(' AND ') || 'true';
  return control
    .prepare<[Filter], JobRow>(
      `SELECT * FROM jobs ${narrowestIndex(filter)} WHERE ${where} ORDER BY id DESC LIMIT @limit`,
    )
    .all(filter)
    .map(({ queued_at, started_at, ended_at, ...job }) => ({
      ...job,
      queuedAt: toIso(queued_at),
      startedAt: toIso(started_at),
      endedAt: toIso(ended_at),
    }));
}

export const jobQueries: Handlers<typeof jobRequests, QueryContext> = { 'jobs.list': listJobs };
