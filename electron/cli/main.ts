import { Command, CommanderError } from 'commander';
import { type ErrorCode, toFailure } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { alertsVerb } from './alerts.ts';
import { attachVerb } from './attach.ts';
import { cancelVerb } from './cancel.ts';
import { demoVerb } from './demo.ts';
import { exclusiveVerb } from './exclusive.ts';
import { exportVerb } from './export.ts';
import { fetchVerb } from './fetch.ts';
import { initVerb } from './init.ts';
import { jobsVerb } from './jobs.ts';
import { lensVerb } from './lens.ts';
import { pauseVerb } from './pause.ts';
import { repopulateVerb } from './repopulate.ts';
import { resumeVerb } from './resume.ts';
import { retryVerb } from './retry.ts';
import { scheduleVerb } from './schedule.ts';
import { serveVerb } from './serve.ts';
import { statusVerb } from './status.ts';
import { syncVerb } from './sync.ts';
import { hasReported, report, warn } from './terminal.ts';

const EXIT_STATUS: Record<ErrorCode, number> = { failed: 1, usage: 2, refused: 3 };

const VERBS = [
  initVerb,
  syncVerb,
  serveVerb,
  demoVerb,
  fetchVerb,
  statusVerb,
  jobsVerb,
  lensVerb,
  repopulateVerb,
  exportVerb,
  exclusiveVerb,
  pauseVerb,
  resumeVerb,
  retryVerb,
  cancelVerb,
  alertsVerb,
  scheduleVerb,
  attachVerb,
];

const program = new Command('nornir-console')
  .description('Keeps 13 analyses of a workspace of git repositories current.')
  .version(VERSION)
  .addHelpText('after', '\nExit status: 0 done, 1 failed, 2 wrong usage or configuration, 3 refused.')
  .exitOverride();
for (const verb of VERBS) verb(program);

// A reader such as `head` may leave before the output ends.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  await program.parseAsync(process.argv);
} catch (error) {
  if (!(error instanceof CommanderError && error.exitCode === 0)) {
    const failure =
      error instanceof CommanderError ? { code: 'usage' as const, message: error.message } : toFailure(error);
    if (!(error instanceof CommanderError)) warn(`nornir-console: ${failure.message}`);
    if (process.argv.includes('--json') && !hasReported())
      report({ json: true }, { error: failure }, () => '');
    process.exitCode = EXIT_STATUS[failure.code];
  }
}
