import { hasFailure, plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { hasErrorNotice, strandedCells } from '../../shared/ledger-checks.ts';
import { ledgerText } from './ledger-text.ts';
import { withProgress } from './progress.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

function refuse(problem: string): never {
  throw new ConsoleError('refused', problem);
}

export const syncVerb: Verb = (program) =>
  engineVerb(program, 'sync', 'fetch, republish and fold, then print the ledger').action(
    async (options: CommonOptions) => {
      const ledger = await withEngine(
        options,
        'drain',
        (engine) => withProgress(engine, () => engine.request('chain.sync', {})),
        refuse,
      );
      report(options, ledger, () => ledgerText(ledger));
      const stranded = strandedCells(ledger).length;
      if (stranded > 0 && !hasFailure(ledger))
        warn(`Nothing is going to fold ${plural(stranded, 'cell')}. The ledger says why.`);
      if (hasFailure(ledger) || hasErrorNotice(ledger) || stranded > 0) process.exitCode = 1;
    },
  );
