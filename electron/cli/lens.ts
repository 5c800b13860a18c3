import { Option } from 'commander';
import type { Connection } from '../../shared/contract.ts';
import type { Value } from '../../shared/contract/lenses.ts';
import { toCsv } from '../../shared/csv.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { readAllRows } from '../../shared/read-all-rows.ts';
import { print, report, table, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  repo?: string;
  csv?: boolean;
}

function shown(value: Value = null): string | number | null {
  return value === null || typeof value === 'number' ? value : [value].flat().join(', ');
}

async function listFolds(engine: Connection): Promise<void> {
  const folds = await engine.request('lenses.list', {});
  const rows = folds.map(({ name, kind, question }) => [name, kind, question]);
  print(table(['name', 'kind', 'answers'], rows));
}

async function printRows(engine: Connection, options: Options, name: string): Promise<void> {
  const { rows } = await readAllRows(engine.request, { name, repo: options.repo });
  const fold = (await engine.request('lenses.list', {})).find((candidate) => candidate.name === name);
  const columns = ['repo', ...(fold?.columns.map((column) => column.name) ?? [])];
  const { cells } = await engine.request('ledger.get', {});
  const asked = cells.filter((cell) => cell.name === name && cell.repo === (options.repo ?? cell.repo));
  for (const { repo, state, reason } of asked) {
    if (state !== 'current') warn(`${repo}: ${state}. ${reason ?? ''}`);
    else if (rows.length === 0 && reason !== null) warn(`${repo}: ${reason}`);
  }
  if (options.csv) return void process.stdout.write(toCsv(columns, rows));
  report(options, { lens: name, rows }, () => {
    const lines = rows.map((row) => columns.map((column) => shown(row[column])));
    return `${fold?.estimate ? 'These figures are static estimates.\n' : ''}${table(columns, lines)}`;
  });
}

export const lensVerb: Verb = (program) =>
  engineVerb(program, 'lens', "print a lens's or a feed's rows, or list the names")
    .argument('[name]', 'such as hotspots')
    .option('--repo <member>', "only this member's")
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action((name: string | undefined, options: Options) => {
      // A script whose name came out empty must not take the list for rows.
      if (name === undefined && (options.json || options.csv || options.repo !== undefined))
        throw new ConsoleError('usage', 'Name a lens or a feed. `nornir-console lens` lists them.');
      return withEngine(options, 'read', (engine) =>
        name === undefined ? listFolds(engine) : printRows(engine, options, name),
      );
    });
