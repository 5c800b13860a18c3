import { Option } from 'commander';
import type { Row } from '../../shared/contract/lenses.ts';
import { toCsv } from '../../shared/csv.ts';
import { readAllRows } from '../../shared/read-all-rows.ts';
import { report, table, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const lensVerb: Verb = (program) =>
  engineVerb(program, 'lens', "print a lens's or a feed's rows")
    .argument('<name>')
    .option('--repo <member>', "only this member's")
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action((name: string, options: CommonOptions & { repo?: string; csv?: boolean }) =>
      withEngine(options, 'read', async (engine) => {
        const rows = await readAllRows(engine.request, { name, repo: options.repo });
        const fold = (await engine.request('lenses.list', {})).find((candidate) => candidate.name === name);
        const columns = ['repo', ...(fold?.columns.map((column) => column.name) ?? [])];
        const { cells } = await engine.request('ledger.get', {});
        for (const { repo, state, reason } of cells.filter(
          (cell) => cell.name === name && cell.repo === (options.repo ?? cell.repo),
        )) {
          if (state !== 'current') warn(`${repo}: ${state}. ${reason ?? ''}`);
          else if (rows.length === 0 && reason !== null) warn(`${repo}: ${reason}`);
        }
        if (options.csv) return void process.stdout.write(toCsv(columns, rows));
        report(options, { lens: name, rows }, () => {
          const cellsOf = (row: Row): (string | number | null)[] =>
            columns
              .map((column) => row[column] ?? null)
              .map((value) =>
                value === null || typeof value === 'number' ? value : [value].flat().join(', '),
              );
          return `${fold?.estimate ? 'These figures are static estimates.\n' : ''}${table(columns, rows.map(cellsOf))}`;
        });
      }),
    );
