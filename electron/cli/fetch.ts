import type { Connection } from '../../shared/contract.ts';
import type { Member } from '../../shared/contract/ledger.ts';
import { shortCommit } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { errorAndRemedy } from './ledger-text.ts';
import { withProgress } from './progress.ts';
import { askedText } from './shortcut.ts';
import { table } from './table.ts';
import { print, printJson, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  wait: boolean;
  quiet?: boolean;
  requireEngine?: boolean;
}

export const fetchVerb: Verb = (program) =>
  engineVerb(program, 'fetch', 'fetch and republish now, without waiting for the chain')
    .argument('[member]', 'one member (default: all)')
    .option('--no-wait', 'only ask the running engine to, as a git hook should; exit 3 if none runs')
    .option('--require-engine', 'exit 3 if no engine is running, rather than fetch without one')
    .option('--quiet', 'print only errors')
    .action((repo: string | undefined, options: Options) => (options.wait ? fetchNow : ask)(repo, options));

async function ask(repo: string | undefined, options: Options): Promise<void> {
  const members = await withEngine(options, 'refuse', (engine, { shortLived }) => {
    if (shortLived) {
      throw new ConsoleError(
        'refused',
        'Only a sync is running, and it may end before the fetch. Leave out --no-wait, or start `nornir-console serve`.',
      );
    }
    return engine.request('members.fetch', { repo, wait: false });
  });
  if (options.json) printJson({ members });
  else if (!options.quiet) print(askedText(repo));
}

async function fetchNow(repo: string | undefined, options: Options): Promise<void> {
  const members = await withEngine(
    options,
    options.requireEngine ? 'refuse' : 'record',
    async (engine, link) => {
      const fetch = (): Promise<Member[]> => engine.request('members.fetch', { repo });
      if (options.quiet) return fetch();
      if (link.engine === 'own') await warnOfNoEngine(engine);
      return withProgress(engine, fetch);
    },
  );
  const failed = members.filter(({ error }) => error !== null);
  if (failed.length > 0) process.exitCode = 1;
  if (options.json) printJson({ members });
  else if (options.quiet) for (const member of failed) warn(`${member.name}: ${errorAndRemedy(member)}`);
  else print(resultTable(members));
}

/** Under another account than the engine's, this is a second data folder, which nobody looks at. */
async function warnOfNoEngine(engine: Connection): Promise<void> {
  const { dataDir } = await engine.request('workspace.get', {});
  warn(
    `No engine is running on ${dataDir}, so this fetches into that folder by itself. In a git hook, use --no-wait.`,
  );
}

function resultTable(members: Member[]): string {
  return table(
    ['member', 'head', 'result'],
    members.map((member) => [
      member.name,
      member.head === null ? '-' : shortCommit(member.head),
      member.error === null ? 'published' : errorAndRemedy(member),
    ]),
  );
}
