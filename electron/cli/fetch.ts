import { shortCommit } from '../../shared/describe.ts';
import { errorAndRemedy } from './ledger-text.ts';
import { withProgress } from './progress.ts';
import { table } from './table.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const fetchVerb: Verb = (program) =>
  engineVerb(program, 'fetch', 'fetch and republish now, without waiting for the chain')
    .argument('[member]', 'one member (default: all)')
    .action(async (repo: string | undefined, options: CommonOptions) => {
      const members = await withEngine(options, 'record', (engine) =>
        withProgress(engine, () => engine.request('members.fetch', { repo })),
      );
      report(options, { members }, () =>
        table(
          ['member', 'head', 'result'],
          members.map((member) => [
            member.name,
            member.head === null ? '-' : shortCommit(member.head),
            member.error === null ? 'published' : errorAndRemedy(member),
          ]),
        ),
      );
      if (members.some(({ error }) => error !== null)) process.exitCode = 1;
    });
