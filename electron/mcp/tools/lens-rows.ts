import { z } from 'zod';
import { MAX_FILTER_LENGTH, row } from '../../../shared/contract/lenses.ts';
import { describeCoverage } from '../../../shared/describe-coverage.ts';
import { ConsoleError } from '../../../shared/errors.ts';
import { listNotCurrent } from '../../../shared/not-current.ts';
import { FOLDS } from '../../lenses/folds.ts';
import { currency, currencyOf } from '../currency.ts';
import { type Reader, defineTool, limitInput, memberInput, pathInput } from '../define-tool.ts';

const LENSES = FOLDS.filter(({ kind }) => kind === 'lens');

async function hasPath(engine: Reader, repos: readonly string[], path: string): Promise<boolean> {
  const folder = path.replace(/\/?$/, '/').replace(/^\.\/$/, '');
  for (const repo of repos) {
    const [listed] = await engine.request('coderoom.folders', { folders: [{ repo, path: folder }] });
    if (listed?.total || (await engine.request('coderoom.file', { repo, path }))) return true;
  }
  return false;
}

export const lensRowsTool = defineTool({
  name: 'lens_rows',
  title: "A lens's top rows",
  description: `Gives the most telling rows of one analysis, for a member or for all.\n${LENSES.map(({ name, question }) => `${name}: ${question}`).join('\n')}`,
  input: z.object({
    lens: z.enum(LENSES.map(({ name }) => name)),
    member: memberInput.optional(),
    path: pathInput.optional().describe('Only the rows that name this file, or one under this folder.'),
    filter: z
      .string()
      .max(MAX_FILTER_LENGTH)
      .optional()
      .describe('Words that a row must hold, or comparisons such as ccn>20.'),
    limit: limitInput(20),
  }),
  output: currency.extend({
    howToRead: z.string(),
    read: z.string().describe('How much of the code the lens read. It says nothing of the rest.'),
    total: z.number(),
    rows: z.array(row),
    remark: z.string().optional(),
  }),
  run: ({ lens: name, member: repo, path, filter, limit }, { withEngine }) =>
    withEngine(async (engine) => {
      const ledger = await engine.request('ledger.get', {});
      const { total, rows, remark } = await engine.request('lenses.rows', {
        name,
        repo,
        path,
        filter,
        limit,
      });
      // No rows for a mistyped path, or a glob, would read as "none found".
      const repos = repo === undefined ? ledger.members.map((member) => member.name) : [repo];
      if (total === 0 && path !== undefined && !(await hasPath(engine, repos, path)))
        throw new ConsoleError(
          'usage',
          `What was read of ${repo ?? 'the members'} has no file or folder "${path}". Write it from the root of the repository, with no wildcard.`,
        );
      const cells = ledger.cells.filter((cell) => cell.name === name && cell.repo === (repo ?? cell.repo));
      return {
        ...currencyOf(ledger, listNotCurrent(cells, ledger), repo),
        howToRead: LENSES.find((lens) => lens.name === name)?.howToRead ?? '',
        read: describeCoverage(await engine.request('lenses.coverage', { name, repo })),
        total,
        rows,
        remark,
      };
    }),
});
