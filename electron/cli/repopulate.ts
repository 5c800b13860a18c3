import { Option } from 'commander';
import { describeHold } from '../../shared/describe.ts';
import { timeArgument } from './arguments.ts';
import { headline } from './ledger-text.ts';
import { withProgress } from './progress.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  repo?: string;
  wait?: boolean;
  at?: string;
}

async function schedule(options: Options, when: string): Promise<void> {
  const scheduled = await withEngine(options, 'record', (engine, { clockOffsetMs }) =>
    engine.request('repopulate.schedule', {
      at: timeArgument('--at', when, 'future', clockOffsetMs),
      repo: options.repo,
    }),
  );
  report(
    options,
    scheduled,
    () =>
      `Repopulate is set for ${scheduled.at}, as scheduled job #${scheduled.id}. An engine must be running then, or it waits for the next.`,
  );
}

function press(options: Options): Promise<void> {
  return withEngine(options, 'drain', async (engine, line) => {
    const answer = await engine.request('repopulate.start', { repo: options.repo });
    if (!answer.accepted) {
      process.exitCode = 3;
      return report(options, answer, () => `Refused: Repopulate #${answer.runningJobId} is running.`);
    }
    const { jobId, heldBy } = answer;
    const held = heldBy === null ? '' : ` ${describeHold(heldBy, Date.now() + line.clockOffsetMs)}.`;
    const offer =
      heldBy?.state === 'paused'
        ? '\nThe old rows stay, marked stale. To fold them now, run: nornir-console resume'
        : '';
    report(
      options,
      heldBy === null ? { accepted: true, jobId } : answer,
      () => `Accepted as job #${jobId}.${held}${offer}`,
    );
    // A short-lived engine may end with this command, so it stays until the work is done, unless a pause holds that.
    if (!options.wait && (!line.shortLived || heldBy?.state === 'paused')) return;

    const job = await withProgress(engine, () => engine.request('repopulate.wait', { jobId }));
    warn(`Repopulate #${jobId} ${job.status}. ${job.reason ?? ''}`.trimEnd());
    warn(headline(await engine.request('ledger.get', {})));
    if (job.status !== 'done' || job.reason !== null) process.exitCode = 1;
  });
}

export const repopulateVerb: Verb = (program) =>
  engineVerb(program, 'repopulate', 'fold every feed and lens again, replacing all derived rows')
    .option('--repo <member>', "only this member's")
    .option('--wait', 'wait until each cell has settled')
    .addOption(new Option('--at <time>', 'do it later, such as 03:00 or 2027-01-05T03:00Z').conflicts('wait'))
    .action((options: Options) =>
      options.at === undefined ? press(options) : schedule(options, options.at),
    );
