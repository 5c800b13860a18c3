import { hasFailure } from '../../shared/describe.ts';
import { ledgerText } from './ledger-text.ts';
import { withProgress } from './progress.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const syncVerb: Verb = (program) =>
  engineVerb(program, 'sync', 'fetch, republish and fold, then print the ledger').action(
    async (options: CommonOptions) => {
      const ledger = await withEngine(options, 'drain', (engine) =>
        withProgress(engine, () => engine.request('chain.sync', {})),
      );
      report(options, ledger, () => ledgerText(ledger));
      if (hasFailure(ledger)) process.exitCode = 1;
    },
  );
