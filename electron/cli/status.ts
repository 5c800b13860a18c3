import { isHealthy } from '../../shared/describe.ts';
import { ledgerText } from './ledger-text.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const statusVerb: Verb = (program) =>
  engineVerb(program, 'status', 'print the ledger')
    .option('--check', 'exit 1 unless every cell is current and no member is failing')
    .action(async (options: CommonOptions & { check?: boolean }) => {
      const ledger = await withEngine(options, 'read', (engine) => engine.request('ledger.get', {}));
      report(options, ledger, () => ledgerText(ledger));
      if (options.check && !isHealthy(ledger)) process.exitCode = 1;
    });
