import { MAX_SNAPSHOTS_LISTED } from '../../shared/contract/past.ts';
import type { SnapshotInfo } from '../../shared/contract/snapshots.ts';
import { limitOption } from './arguments.ts';
import { table } from './table.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

function snapshotTable(snapshots: SnapshotInfo[]): string {
  return table(
    ['id', 'lenses', 'members', 'errors', 'ledger at', 'origin', 'by', 'note'],
    snapshots.map(({ id, takenAt, lenses, members, memberErrors, origin, by, note }) => [
      id,
      members?.total === 0 ? 'unknown' : `${lenses.current} of ${lenses.total}`,
      members === undefined ? '' : `${members.current} of ${members.total}`,
      memberErrors,
      takenAt,
      origin,
      by,
      note,
    ]),
  );
}

export const snapshotsVerb: Verb = (program) =>
  engineVerb(program, 'snapshots', 'list the snapshots that are kept, newest first')
    .addOption(limitOption(100, MAX_SNAPSHOTS_LISTED))
    .action(async (options: CommonOptions & { limit: number }) => {
      const snapshots = await withEngine(options, 'read', (engine) =>
        engine.request('snapshots.list', { limit: options.limit }),
      );
      report(options, snapshots, () =>
        snapshots.length === 0 ? 'No snapshots yet. Every export is kept as one.' : snapshotTable(snapshots),
      );
    });
