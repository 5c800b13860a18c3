import { Command, CommanderError } from 'commander';
import { type ErrorCode, toFailure } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import type { Verb } from './local-verb.ts';
import { hasPrintedJson, printJson, warn } from './terminal.ts';

const EXIT_STATUS: Record<ErrorCode, number> = { failed: 1, usage: 2, refused: 3 };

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

/** Runs the one of these verbs that the command line names. */
export async function runProgram(verbs: readonly Verb[]): Promise<void> {
  const program = new Command('nornir-console')
    .description('Keeps 13 analyses of a workspace of git repositories current.')
    .version(VERSION)
    .addHelpText('after', '\nExit status: 0 done, 1 failed, 2 wrong usage or configuration, 3 refused.')
    .exitOverride();
  for (const verb of verbs) verb(program);
  // Set last, so that the verbs do not inherit it.
  program.showHelpAfterError('Write a verb, and then its options. `nornir-console --help` lists the verbs.');

  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave before the output ends, and a terminal may be closed.
    if (code === 'EPIPE' || code === 'EIO') return;
    warn(`nornir-console: The output could not be written: ${message}`);
    process.exit(EXIT_STATUS.failed);
  });
  // There is nowhere to tell of this.
  process.stderr.on('error', () => undefined);

  await program.parseAsync(process.argv).catch(fail);
}
