import { Option } from 'commander';
import { type Job, type JobKind, type JobStatus, jobKind, jobStatus } from '../../shared/contract/jobs.ts';
import { formatDuration } from '../../shared/time.ts';
import { wholeNumber } from './arguments.ts';
import { report, table } from './terminal.ts';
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
  return [id, status, key, operator ?? cause, queuedAt, took, reason ?? ''];
}

export const jobsVerb: Verb = (program) =>
  engineVerb(program, 'jobs', 'list job rows, newest first; queued ones in the order they will run')
    .addOption(new Option('--status <status>').choices(jobStatus.options))
    .addOption(new Option('--kind <kind>').choices(jobKind.options))
    .option('--repo <member>', "only this member's")
    .option('--limit <n>', 'how many', wholeNumber, 1000)
    .action(async (options: Options) => {
      const { status, kind, repo, limit } = options;
      const jobs = await withEngine(options, 'read', (engine) =>
        engine.request('jobs.list', { status, kind, repo, limit }),
      );
      report(options, jobs, () =>
        table(['id', 'status', 'key', 'cause', 'queued', 'took', 'reason'], jobs.map(rowOf)),
      );
    });
