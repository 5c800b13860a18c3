import { MAX_UNREAD_LISTED } from '../../shared/contract/coverage.ts';
import { describeCut } from '../../shared/describe.ts';
import { limitOption } from './arguments.ts';
import { table } from './table.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  repo?: string;
  limit: number;
}

export const skippedVerb: Verb = (program) =>
  engineVerb(program, 'skipped', 'list the files that were skipped or read only in part, and why')
    .argument('[lens]', 'those that this lens or feed did not read in full')
    .option('--repo <member>', "only this member's")
    .addOption(limitOption(1000, MAX_UNREAD_LISTED))
    .action((name: string | undefined, options: Options) =>
      withEngine(options, 'read', async (engine) => {
        const { repo, limit } = options;
        // Read before the files, which can then only be newer than it says.
        const { members, cells } = await engine.request('ledger.get', {});
        const { total, files } = await engine.request('lenses.unread', { name, repo, limit });
        // A push that is not yet fetched, a new source and a new `exclude` move neither head, but leave no cell current.
        const confirmed = new Set(cells.filter(({ state }) => state === 'current').map((cell) => cell.repo));
        const notPublished = members
          .filter((member) => member.name === (repo ?? member.name))
          .filter((member) => !confirmed.has(member.name) || member.error !== null)
          .map((member) => member.name);
        const rows = files.map((file) => [file.repo, file.path, file.state, file.reason]);
        report(options, { notPublished, total, files }, () =>
          [
            total > 0 && table(['repo', 'path', 'state', 'reason'], rows),
            total === 0 && notPublished.length === 0 && 'No file was skipped or read in part.',
            describeCut(files.length, total, 'file'),
            notPublished.length > 0 && `Not known yet for the latest head of ${notPublished.join(', ')}.`,
          ]
            .filter(Boolean)
            .join('\n'),
        );
      }),
    );
