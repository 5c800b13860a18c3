import { constants } from 'node:os';
import { Option } from 'commander';
import { ConsoleError, toFailure } from '../../shared/errors.ts';
import type { CheckOptions } from '../check/check.ts';
import { type CommonOptions, type Verb, localVerb } from './local-verb.ts';
import { STOP_SIGNALS } from './signals.ts';
import { print, printJson } from './terminal.ts';

const FORMATS = ['text', 'json', 'sarif', 'github'] as const;

interface Options extends CommonOptions, CheckOptions {
  format: (typeof FORMATS)[number];
}

export const checkVerb: Verb = (program) =>
  localVerb(program, 'check', 'say what the working tree or a commit introduces; it needs no workspace')
    .option(
      '--base <ref>',
      'compare with the merge base with this (default: the upstream, or the default branch)',
    )
    .option('--head <ref>', 'check this commit (default: the working tree, with its untracked files)')
    .option('--repo <member>', 'the member that this repository is (default: by its folder or its remotes)')
    .addOption(
      new Option('--format <format>', 'what to print').choices(FORMATS).default('text').conflicts('json'),
    )
    .addHelpText('after', '\nExit status: 0 passed, 1 a finding fails it, 2 it could not look.')
    .action(async (options: Options) => {
      // An exit removes the temporary repository, and a signal's default does not.
      for (const signal of STOP_SIGNALS)
        process.on(signal, () => process.exit(128 + constants.signals[signal]));
      const [{ check }, { describeCheck, annotateCheck, inertLines }, { toSarif }] = await Promise.all([
        import('../check/check.ts'),
        import('./check-text.ts'),
        import('../check/sarif.ts'),
      ]);
      const result = await check(process.cwd(), options).catch((cause: unknown) => {
        const { code, message } = toFailure(cause);
        const error = new ConsoleError(code, inertLines(message), { cause });
        if (options.format === 'json') printJson({ error: toFailure(error) });
        throw error;
      });
      const printAsJson = (value: object): void => print(inertLines(JSON.stringify(value, null, 2)));
      const write = {
        text: () => print(describeCheck(result)),
        json: () => printAsJson(result),
        sarif: () => printAsJson(toSarif(result)),
        github: () => print(annotateCheck(result)),
      };
      write[options.json ? 'json' : options.format]();
      if (!result.passed) process.exitCode = 1;
    });
