import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Connection } from '../../shared/contract.ts';
import { hasFailure, plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { hasErrorNotice, strandedCells } from '../../shared/ledger-checks.ts';
import { ledgerText } from './ledger-text.ts';
import { withProgress } from './progress.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, locateWorkspaceFile, withEngine } from './verb.ts';

function textOf(file: string): string | null {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return null;
  }
}

/** Two copies of a workspace file, such as those of two releases, share a data folder, and its engine follows one. */
async function requireSameFile(engine: Connection, options: CommonOptions): Promise<void> {
  const asked = resolve(locateWorkspaceFile(options));
  const { file } = await engine.request('workspace.get', {});
  if (file === asked || textOf(file) === textOf(asked)) return;
  throw new ConsoleError(
    'refused',
    `The running engine follows ${file}, which differs from ${asked}. Stop it, or give another --data folder.`,
  );
}

export const syncVerb: Verb = (program) =>
  engineVerb(program, 'sync', 'fetch, republish and fold, then print the ledger').action(
    async (options: CommonOptions) => {
      const ledger = await withEngine(options, 'drain', async (engine, link) => {
        if (link.engine === 'attached') await requireSameFile(engine, options);
        return withProgress(engine, () => engine.request('chain.sync', {}));
      });
      report(options, ledger, () => ledgerText(ledger));
      const stranded = strandedCells(ledger).length;
      if (stranded > 0 && !hasFailure(ledger))
        warn(`Nothing is going to fold ${plural(stranded, 'cell')}. The ledger says why.`);
      if (hasFailure(ledger) || hasErrorNotice(ledger) || stranded > 0) process.exitCode = 1;
    },
  );
