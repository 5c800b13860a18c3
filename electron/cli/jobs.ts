import { Option } from 'commander';
import {
  type Job,
  type JobKind,
  type JobStatus,
  jobKind,
  jobStatus,
  MAX_JOBS_LISTED,
} from '../../shared/contract/jobs.ts';
import { formatDuration } from '../../shared/time.ts';
import { limitOption } from './arguments.ts';
import { table } from './table.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  status?: JobStatus;
  kind?: JobKind;
  repo?: string;
  limit: number;
}

function rowOf({
  id,
  status,
  key,
  cause,
  operator,
  queuedAt,
  startedAt,
  endedAt,
  reason,
}: Job): (string | number)[] {
  const took =
    startedAt === null || endedAt === null ? '' : formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
  return [id, took, status, key, queuedAt, operator ?? cause, reason ?? ''];
}

export const jobsVerb: Verb = (program) =>
  engineVerb(program, 'jobs', 'list job rows, newest first; queued ones in the order they will run')
    .addOption(new Option('--status <status>', 'only those').choices(jobStatus.options))
    .addOption(new Option('--kind <kind>', 'only those').choices(jobKind.options))
    .option('--repo <member>', "only this member's")
    .addOption(limitOption(1000, MAX_JOBS_LISTED))
    .action(async (options: Options) => {
      const { status, kind, repo, limit } = options;
      const jobs = await withEngine(options, 'read', (engine) =>
        engine.request('jobs.list', { status, kind, repo, limit }),
      );
      report(options, jobs, () =>
        jobs.length === 0
          ? `There are no ${(status ?? kind ?? repo) === undefined ? 'jobs yet' : 'such jobs'}.`
          : table(['id', 'took', 'status', 'key', 'queued', 'cause', 'reason'], jobs.map(rowOf)),
      );
    });
