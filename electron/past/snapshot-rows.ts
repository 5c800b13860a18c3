import type { Ledger } from '../../shared/contract/ledger.ts';
import type { Snapshot, SnapshotInfo, SnapshotSummary } from '../../shared/contract/snapshots.ts';
import { countMembers, failingMembers } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';
import { pack, unpack } from './packed-json.ts';

type Provenance = Pick<SnapshotInfo, 'origin' | 'by' | 'note'>;
type SnapshotRow = Provenance & { id: number; takenAtMs: number; savedAtMs: number; summary: string };

const COLUMNS = 'id, origin, taken_by AS "by", note, taken_at AS takenAtMs, saved_at AS savedAtMs, summary';

/** A hand-over is stored inside the ledger's JSON, where the JSON export has it too. */
export function insertSnapshot(
  control: Database,
  ledger: Ledger,
  { handover, ...from }: Provenance & Pick<Snapshot, 'handover'>,
  nowMs: number,
): Snapshot {
  const summary: SnapshotSummary = {
    lenses: ledger.lenses,
    members: countMembers(ledger),
    chainState: ledger.chain.state,
    cellsNotCurrent: ledger.cells.filter((cell) => cell.state !== 'current').length,
    memberErrors: failingMembers(ledger).length,
  };
  const row = control
    .prepare(
      `INSERT INTO snapshots (origin, taken_by, note, taken_at, saved_at, summary, ledger)
       VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING ${COLUMNS}`,
    )
    .get(
      from.origin,
      from.by,
      from.note,
      Date.parse(ledger.takenAt),
      nowMs,
      JSON.stringify(summary),
      pack(JSON.stringify({ ...ledger, handover })),
    ) as SnapshotRow;
  return { ...toInfo(row), ledger, ...(handover && { handover }) };
}

export function annotateSnapshot(control: Database, id: number, note: string): void {
  if (control.prepare('UPDATE snapshots SET note = ? WHERE id = ?').run(note, id).changes === 0)
    throw missing(id);
}

export function listSnapshots(
  control: Database,
  { scheduled, limit }: { scheduled: boolean; limit: number },
): SnapshotInfo[] {
  const rows = control
    .prepare(
      `SELECT ${COLUMNS} FROM snapshots WHERE ? OR origin <> 'scheduled' OR note <> '' ORDER BY id DESC LIMIT ?`,
    )
    .all(Number(scheduled), limit) as SnapshotRow[];
  return rows.map(toInfo);
}

export function readSnapshot(control: Database, id: number): Snapshot {
  const found = control.prepare(`SELECT ${COLUMNS}, ledger FROM snapshots WHERE id = ?`).get(id);
  if (found === undefined) throw missing(id);
  const { ledger: packed, ...row } = found as SnapshotRow & { ledger: Buffer };
  const { handover, ...ledger } = unpack(packed) as Ledger & Pick<Snapshot, 'handover'>;
  return { ...toInfo(row), ledger, ...(handover && { handover }) };
}

function toInfo({ takenAtMs, savedAtMs, summary, ...row }: SnapshotRow): SnapshotInfo {
  return {
    ...row,
    takenAt: toIso(takenAtMs),
    savedAt: toIso(savedAtMs),
    ...(JSON.parse(summary) as SnapshotSummary),
  };
}

function missing(id: number): ConsoleError {
  return new ConsoleError('usage', `There is no snapshot #${id}.`);
}
