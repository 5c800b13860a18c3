import { Option } from 'commander';
import type { Connection } from '../../shared/contract.ts';
import type { Coverage } from '../../shared/contract/coverage.ts';
import { MAX_FILTER_LENGTH, MAX_PATH_LENGTH } from '../../shared/contract/lenses.ts';
import { toCsv } from '../../shared/csv.ts';
import { describeCoverage, hasGaps } from '../../shared/describe-coverage.ts';
import { describeCut } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { describeNotCurrent, listNotCurrent } from '../../shared/not-current.ts';
import { readAllRows } from '../../shared/read-all-rows.ts';
import { requireLength, wholeNumber } from './arguments.ts';
import { lensTable } from './lens-table.ts';
import { table } from './table.ts';
import { print, printable, report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  repo?: string;
  path?: string;
  filter?: string;
  limit?: number;
  csv?: boolean;
}

async function listFolds(engine: Connection): Promise<void> {
  const folds = await engine.request('lenses.list', {});
  const rows = folds.map(({ name, kind, question }) => [name, kind, question]);
  print(table(['name', 'kind', 'answers'], rows));
}

/** Null from an engine of release 0.2, which refuses the request. */
function readCoverage(
  engine: Connection,
  name: string,
  repo: string | undefined,
): Promise<Coverage[] | null> {
  return engine.request('lenses.coverage', { name, repo }).catch((error: unknown) => {
    if (error instanceof ConsoleError && error.code === 'usage') return null;
    throw error;
  });
}

function coverageText(coverage: Coverage[] | null, name: string): string {
  if (coverage === null) return 'The engine is of an older release, and does not say how much it read.';
  const hasFiles = coverage.some(({ notRead, brokenManifests }) => notRead.length + brokenManifests > 0);
  return `${printable(describeCoverage(coverage))}${hasFiles ? ` \`nornir-console skipped ${name}\` lists the files.` : ''}`;
}

function describeNoMatch({ path, filter }: Options): string | null {
  if (filter) return 'No stored row matches.';
  return path === undefined ? null : `No stored row names ${path}, or a file under it.`;
}

async function printRows(engine: Connection, options: Options, name: string): Promise<void> {
  const { repo, path, filter, limit } = options;
  // Read before the rows, which can then only be newer than it says.
  const ledger = await engine.request('ledger.get', {});
  const { total, rows, remark } = await readAllRows(engine.request, { name, repo, path, filter }, limit);
  const fold = (await engine.request('lenses.list', {})).find((candidate) => candidate.name === name);
  if (fold === undefined) throw new Error(`The engine does not list ${name}.`);
  const cells = ledger.cells.filter((cell) => cell.name === name && cell.repo === (repo ?? cell.repo));
  const notCurrent = listNotCurrent(cells, ledger);
  const coverage = await readCoverage(engine, name, repo);

  if (ledger.members.length === 0) warn('The workspace has no members.');
  for (const { repo, state, reason } of notCurrent) warn(`${repo}: ${state}. ${printable(reason ?? '')}`);
  for (const { repo, state, reason } of cells)
    if (state === 'current' && total === 0 && reason !== null) warn(`${repo}: ${reason}`);
  if (total === 0 || (coverage?.some(hasGaps) ?? true)) warn(coverageText(coverage, name));
  if (filter && coverage === null) warn('It also takes a filter for plain words, with no comparisons.');
  if (remark !== undefined) warn(remark);
  if (options.csv)
    return void process.stdout.write(toCsv(['repo', ...fold.columns.map(({ name }) => name)], rows));
  report(options, { lens: name, notCurrent, coverage, total, rows }, () =>
    [
      fold.estimate && 'These figures are static estimates.',
      (total === 0 && describeNoMatch(options)) || lensTable(fold, rows, repo === undefined),
      describeCut(rows.length, total, 'row'),
      // Last, where a long table does not scroll it away.
      notCurrent.length > 0 && describeNotCurrent(notCurrent),
    ]
      .filter(Boolean)
      .join('\n'),
  );
}

export const lensVerb: Verb = (program) =>
  engineVerb(program, 'lens', "print a lens's or a feed's rows, or list the names")
    .argument('[name]', 'such as hotspots')
    .option('--repo <member>', "only this member's")
    .option(
      '--path <path>',
      "only those that name this file, or one under this folder, from the member's root",
    )
    .option('--filter <text>', 'only those that hold these words, or meet comparisons such as "ccn>20"')
    .option('--limit <n>', 'only the first so many', wholeNumber)
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action((name: string | undefined, options: Options) => {
      const { json, csv, repo, path, filter, limit } = options;
      // A script whose name came out empty must not take the list for rows.
      if (name === undefined && [json, csv, repo, path, filter, limit].some((option) => option !== undefined))
        throw new ConsoleError('usage', 'Name a lens or a feed. `nornir-console lens` lists them.');
      if (path === '')
        throw new ConsoleError('usage', '--path is empty. Name a file or a folder, or leave it out.');
      requireLength('--path', path ?? '', MAX_PATH_LENGTH);
      requireLength('--filter', filter ?? '', MAX_FILTER_LENGTH);
      return withEngine(options, 'read', (engine) =>
        name === undefined ? listFolds(engine) : printRows(engine, options, name),
      );
    });
