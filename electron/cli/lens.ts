import { Option } from 'commander';
import type { Connection } from '../../shared/contract.ts';
import type { Coverage } from '../../shared/contract/coverage.ts';
import type { Cell, Ledger } from '../../shared/contract/ledger.ts';
import { MAX_PATH_LENGTH } from '../../shared/contract/lenses.ts';
import { toCsv } from '../../shared/csv.ts';
import { describeCoverage, hasGaps } from '../../shared/describe-coverage.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { readAllRows } from '../../shared/read-all-rows.ts';
import { requireLength, wholeNumber } from './arguments.ts';
import { lensTable } from './lens-table.ts';
import { table } from './table.ts';
import { print, printable, report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  repo?: string;
  path?: string;
  limit?: number;
  csv?: boolean;
}

interface NotCurrent {
  repo: string;
  /** `unknown`: its rows are those of the last fetch, and it has an error since. */
  state: Exclude<Cell['state'], 'current'> | 'unknown';
  since: string | null;
  reason: string | null;
}

const MOST_NAMED_MEMBERS = 5;

async function listFolds(engine: Connection): Promise<void> {
  const folds = await engine.request('lenses.list', {});
  const rows = folds.map(({ name, kind, question }) => [name, kind, question]);
  print(table(['name', 'kind', 'answers'], rows));
}

function listNotCurrent(cells: Cell[], { members }: Ledger): NotCurrent[] {
  return cells.flatMap(({ repo, state, staleSince, reason }): NotCurrent[] => {
    if (state !== 'current') return [{ repo, state, since: staleSince, reason }];
    const failing = members.find(({ name, error }) => name === repo && error !== null);
    return failing ? [{ repo, state: 'unknown', since: failing.errorSince, reason: failing.error }] : [];
  });
}

function describeNotCurrent(notCurrent: NotCurrent[]): string {
  const named = notCurrent.slice(0, MOST_NAMED_MEMBERS).map(({ repo, state }) => `${repo} (${state})`);
  const more = notCurrent.length - named.length;
  return `Not current: ${named.join(', ')}${more > 0 ? ` and ${formatCount(more)} more` : ''}.`;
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

async function printRows(engine: Connection, options: Options, name: string): Promise<void> {
  const { repo, path, limit } = options;
  // Read before the rows, which can then only be newer than it says.
  const ledger = await engine.request('ledger.get', {});
  const { total, rows } = await readAllRows(engine.request, { name, repo, path }, limit);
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
  if (options.csv)
    return void process.stdout.write(toCsv(['repo', ...fold.columns.map(({ name }) => name)], rows));
  report(options, { lens: name, notCurrent, coverage, total, rows }, () =>
    [
      fold.estimate && 'These figures are static estimates.',
      total === 0 && path !== undefined
        ? `No stored row names ${path}, or a file under it.`
        : lensTable(fold, rows, repo === undefined),
      rows.length < total && `The first ${formatCount(rows.length)} of ${plural(total, 'row')}.`,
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
    .option('--limit <n>', 'only the first so many', wholeNumber)
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action((name: string | undefined, options: Options) => {
      const { json, csv, repo, path, limit } = options;
      // A script whose name came out empty must not take the list for rows.
      if (name === undefined && [json, csv, repo, path, limit].some((option) => option !== undefined))
        throw new ConsoleError('usage', 'Name a lens or a feed. `nornir-console lens` lists them.');
      if (path === '')
        throw new ConsoleError('usage', '--path is empty. Name a file or a folder, or leave it out.');
      requireLength('--path', path ?? '', MAX_PATH_LENGTH);
      return withEngine(options, 'read', (engine) =>
        name === undefined ? listFolds(engine) : printRows(engine, options, name),
      );
    });
