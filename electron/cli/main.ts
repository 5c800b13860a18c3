import { Command, CommanderError } from 'commander';
import { type ErrorCode, toFailure } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { alertsVerb } from './alerts.ts';
import { attachVerb } from './attach.ts';
import { binaryVerb } from './binary.ts';
import { cancelVerb } from './cancel.ts';
import { changesVerb } from './changes.ts';
import { checkVerb } from './check.ts';
import { demoVerb } from './demo.ts';
import { exclusiveVerb } from './exclusive.ts';
import { exportVerb } from './export.ts';
import { fetchVerb } from './fetch.ts';
import { impactVerb } from './impact.ts';
import { findingsVerb } from './findings.ts';
import { initVerb } from './init.ts';
import { jobsVerb } from './jobs.ts';
import { lagVerb } from './lag.ts';
import { lensVerb } from './lens.ts';
import { mcpVerb } from './mcp.ts';
import { pauseVerb } from './pause.ts';
import { repopulateVerb } from './repopulate.ts';
import { resumeVerb } from './resume.ts';
import { retryVerb } from './retry.ts';
import { scheduleVerb } from './schedule.ts';
import { serveVerb } from './serve.ts';
import { skippedVerb } from './skipped.ts';
import { snapshotsVerb } from './snapshots.ts';
import { statusVerb } from './status.ts';
import { syncVerb } from './sync.ts';
import { hasPrintedJson, printJson, warn } from './terminal.ts';

const EXIT_STATUS: Record<ErrorCode, number> = { failed: 1, usage: 2, refused: 3 };

const VERBS = [
  initVerb,
  syncVerb,
  serveVerb,
  demoVerb,
  fetchVerb,
  statusVerb,
  jobsVerb,
  lagVerb,
  lensVerb,
  skippedVerb,
  changesVerb,
  findingsVerb,
  checkVerb,
  binaryVerb,
  impactVerb,
  mcpVerb,
  repopulateVerb,
  exportVerb,
  snapshotsVerb,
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
// Set last, so that the verbs do not inherit it.
program.showHelpAfterError('Write a verb, and then its options. `nornir-console --help` lists the verbs.');

// A reader such as `head` may leave before the output ends, and a terminal may be closed.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

/** Commander has printed its own errors, and throws for --help and --version too. */
function fail(error: unknown): void {
  const isCommanders = error instanceof CommanderError;
  if (isCommanders && error.exitCode === 0) return;
  const failure = isCommanders ? { code: 'usage' as const, message: error.message } : toFailure(error);
  if (!isCommanders) warn(`nornir-console: ${failure.message}`);
  // The options may not have been parsed. What follows "--" is another command's.
  const wantsJson = process.argv.find((word) => word === '--json' || word === '--') === '--json';
  if (wantsJson && !hasPrintedJson()) printJson({ error: failure });
  process.exitCode = EXIT_STATUS[failure.code];
}

await program.parseAsync(process.argv).catch(fail);
