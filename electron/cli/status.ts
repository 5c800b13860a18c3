import { isHealthy } from '../../shared/describe.ts';
import { hasErrorNotice } from '../../shared/ledger-checks.ts';
import { ledgerText } from './ledger-text.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const statusVerb: Verb = (program) =>
  engineVerb(program, 'status', 'print the ledger')
    .option('--check', 'exit 1 unless every cell is current, no member is failing and no notice is an error')
    .action(async (options: CommonOptions & { check?: boolean }) => {
      const onOtherFile = (problem: string): void => {
        warn(problem);
        if (options.check) process.exitCode = 1;
      };
      const ledger = await withEngine(
        options,
        'read',
        (engine) => engine.request('ledger.get', {}),
        onOtherFile,
      );
      report(options, ledger, () => ledgerText(ledger));
      if (options.check && (!isHealthy(ledger) || hasErrorNotice(ledger))) process.exitCode = 1;
    });
