import { extname, resolve } from 'node:path';
import { Option } from 'commander';
import type { Snapshot, SnapshotInfo } from '../../shared/contract/snapshots.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { parseTime } from '../../shared/parse-time.ts';
import { renderSnapshot, SNAPSHOT_FORMATS, type SnapshotFormat } from '../../shared/snapshot-formats.ts';
import { describeHeadline } from '../../shared/snapshot-report.ts';
import { toIso } from '../../shared/time.ts';
import { saveFile } from '../snapshots/save-file.ts';
import { wholeNumber } from './arguments.ts';
import { print, report, table } from './terminal.ts';
import { type CommonOptions, engineVerb, type Verb, withEngine } from './verb.ts';

interface ExportOptions extends CommonOptions {
  format?: SnapshotFormat;
  out?: string;
  at?: string;
  note?: string;
  snapshot?: number;
}

/** Adds `export`, and `snapshots`, which lists what it has kept. */
export const exportVerb: Verb = (program) => {
  engineVerb(program, 'export', 'keep a snapshot of the ledger, and write it out')
    .addOption(
      new Option('--format <format>', "default: by the file's extension, else json").choices(
        SNAPSHOT_FORMATS,
      ),
    )
    .option('--out <file>', 'a file on this machine (default: standard output)')
    .option('--at <time>', 'as it stood then: 02:47, "10m ago" or ISO 8601')
    .option('--note <text>', 'kept with the snapshot')
    .addOption(
      new Option('--snapshot <id>', 'export a kept one again')
        .argParser(wholeNumber)
        .conflicts(['at', 'note']),
    )
    .action(runExport);
  engineVerb(program, 'snapshots', 'list the snapshots that are kept, newest first')
    .option('--limit <n>', 'how many', wholeNumber, 100)
    .action(runList);
};

async function runList(options: CommonOptions & { limit: number }): Promise<void> {
  const list = await withEngine(options, 'read', (engine) =>
    engine.request('snapshots.list', { limit: options.limit }),
  );
  const header = ['id', 'ledger at', 'lenses', 'member errors', 'origin', 'by', 'note'];
  report(options, list, () =>
    list.length === 0 ? 'No snapshots yet. Every export is kept as one.' : table(header, list.map(rowOf)),
  );
}

function rowOf({
  id,
  takenAt,
  lenses,
  memberErrors,
  origin,
  by,
  note,
}: SnapshotInfo): (string | number | null)[] {
  return [id, takenAt, `${lenses.current} of ${lenses.total}`, memberErrors, origin, by, note];
}

async function runExport(options: ExportOptions): Promise<void> {
  const out = options.out === '-' ? undefined : options.out;
  const format =
    options.format ??
    SNAPSHOT_FORMATS.find((name) => extname(out ?? '').toLowerCase() === `.${name}`) ??
    'json';
  if (options.json && out === undefined && format !== 'json')
    throw new ConsoleError(
      'usage',
      `--json and --format ${format} both want standard output. Add --out FILE.`,
    );

  const snapshot = await obtainSnapshot(options);
  const { id, takenAt, ledger } = snapshot;
  const content = renderSnapshot(snapshot, format);
  if (out === undefined) {
    if (process.stdout.isTTY && !options.json) print(content.replaceAll('\r\n', '\n').trim());
    else process.stdout.write(content);
    return;
  }
  await saveFile(out, content).catch((error: unknown) => {
    throw new ConsoleError(
      'failed',
      `${messageOf(error)} The snapshot is kept: export it again with --snapshot ${id}.`,
    );
  });
  report(
    options,
    { snapshotId: id, takenAt, file: resolve(out) },
    () => `Saved snapshot #${id} to ${out}. At ${takenAt}: ${describeHeadline(ledger)}.`,
  );
}

function obtainSnapshot(options: ExportOptions): Promise<Snapshot> {
  const { snapshot: id, note, at } = options;
  if (id !== undefined)
    return withEngine(options, 'read', (engine) => engine.request('snapshots.get', { id }));
  return withEngine(options, 'record', (engine, { clockOffsetMs }) =>
    engine.request('snapshots.take', {
      note,
      at: at === undefined ? undefined : toIso(parseTime(at, Date.now() + clockOffsetMs, 'past')),
    }),
  );
}
