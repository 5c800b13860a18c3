import { Option } from 'commander';
import type { Connection } from '../../shared/contract.ts';
import {
  type Job,
  type JobKind,
  type JobStatus,
  jobKind,
  jobStatus,
  MAX_JOBS_LISTED,
} from '../../shared/contract/jobs.ts';
import { messageOf } from '../../shared/errors.ts';
import { formatDuration } from '../../shared/time.ts';
import { requireMember } from '../workspace/workspace.ts';
import { limitOption } from './arguments.ts';
import { table } from './table.ts';
import { report, warn } from './terminal.ts';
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

/** Not refused, since the jobs of a member that was removed are kept. */
async function warnOfStranger(engine: Connection, repo: string): Promise<void> {
  const { workspace, members } = await engine.request('ledger.get', {});
  try {
    requireMember({ name: workspace, members: members.map(({ name }) => name) }, repo);
  } catch (error) {
    warn(messageOf(error));
  }
}

export const jobsVerb: Verb = (program) =>
  engineVerb(program, 'jobs', 'list job rows, newest first; queued ones in the order they will run')
    .addOption(new Option('--status <status>', 'only those').choices(jobStatus.options))
    .addOption(new Option('--kind <kind>', 'only those').choices(jobKind.options))
    .option('--repo <member>', "only this member's")
    .addOption(limitOption(1000, MAX_JOBS_LISTED))
    .action(async (options: Options) => {
      const { status, kind, repo, limit } = options;
      const jobs = await withEngine(options, 'read', async (engine) => {
        const found = await engine.request('jobs.list', { status, kind, repo, limit });
        if (found.length === 0 && repo !== undefined) await warnOfStranger(engine, repo);
        return found;
      });
      report(options, jobs, () =>
        jobs.length === 0
          ? `There are no ${(status ?? kind ?? repo) === undefined ? 'jobs yet' : 'such jobs'}.`
          : table(['id', 'took', 'status', 'key', 'queued', 'cause', 'reason'], jobs.map(rowOf)),
      );
    });
