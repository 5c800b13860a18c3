import { extname, resolve } from 'node:path';
import { Option } from 'commander';
import { MAX_NOTE_LENGTH, type Snapshot } from '../../shared/contract/snapshots.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { renderSnapshot, SNAPSHOT_FORMATS, type SnapshotFormat } from '../../shared/snapshot-formats.ts';
import { describeHeadline } from '../../shared/snapshot-report.ts';
import { takeSnapshot } from '../../shared/take-snapshot.ts';
import { saveFile } from '../workspace/save-file.ts';
import { requireLength, timeArgument, wholeNumber } from './arguments.ts';
import { print, report } from './terminal.ts';
import { type CommonOptions, engineVerb, type Verb, withEngine } from './verb.ts';

interface ExportOptions extends CommonOptions {
  format?: SnapshotFormat;
  out?: string;
  at?: string;
  since?: string;
  note?: string;
  snapshot?: number;
}

export const exportVerb: Verb = (program) =>
  engineVerb(program, 'export', 'keep a snapshot of the ledger, and write it out')
    .addOption(
      new Option('--format <format>', "default: by the file's extension, else json").choices(
        SNAPSHOT_FORMATS,
      ),
    )
    .option('--out <file>', 'a file on this machine (default: standard output)')
    .option('--at <time>', 'as it stood then: 02:47, "10m ago" or ISO 8601')
    .option('--since <time>', 'add a timeline from then on, for a hand-over: 22:00 or "12h ago"')
    .option('--note <text>', 'kept with the snapshot')
    .addOption(
      new Option('--snapshot <id>', 'export a kept one again')
        .argParser(wholeNumber)
        .conflicts(['at', 'since', 'note']),
    )
    .action(runExport);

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
    () => `Saved snapshot #${id} to ${out}, as ${format}. At ${takenAt}: ${describeHeadline(ledger)}.`,
  );
}

function obtainSnapshot(options: ExportOptions): Promise<Snapshot> {
  const { snapshot: id, note, at, since } = options;
  if (id !== undefined)
    return withEngine(options, 'read', (engine) => engine.request('snapshots.get', { id }));
  requireLength('--note', note?.trim() ?? '', MAX_NOTE_LENGTH);
  return withEngine(options, 'record', (engine, { clockOffsetMs }) =>
    takeSnapshot(engine.request, {
      note,
      at: at === undefined ? undefined : timeArgument('--at', at, 'past', clockOffsetMs),
      since: since === undefined ? undefined : timeArgument('--since', since, 'past', clockOffsetMs),
    }),
  );
}
