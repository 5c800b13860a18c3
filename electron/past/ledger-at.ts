import type { Ledger } from '../../shared/contract/ledger.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';
import { applyDelta, type LedgerDelta } from './ledger-delta.ts';
import { unpack } from './packed-json.ts';

/** The open segment's changes, as one JSON array. */
export const OPEN_CHANGES = `SELECT '[' || coalesce(group_concat(change, ',' ORDER BY id), '') || ']' FROM ledger_changes`;
/** The segment that holds an instant. Where a clock was set back and two do, the later record wins. */
export const SEGMENT_AT = `SELECT max(id) FROM ledger_segments INDEXED BY ledger_segments_by_start WHERE started_at <= ?`;

interface Replay {
  segmentId: number;
  /** Its `takenAt` is that of the last record applied. */
  ledger: Ledger;
  /** No record of its segment is left. */
  atEnd: boolean;
}

/** The ledger as it stood, or null before the first record. At a time with no engine, a notice says so. */
export function readLedgerAt(control: Database, atMs: number): Ledger | null {
  return control.transaction(() => {
    const found = replay(control, atMs);
    return found && { ...markOutage(control, found, atMs), takenAt: toIso(atMs) };
  })();
}

/** As `readLedgerAt`, for a time that an operator gave. */
export function requireLedgerAt(control: Database, atMs: number, nowMs: number): Ledger {
  const ledger = atMs <= nowMs ? readLedgerAt(control, atMs) : null;
  if (ledger !== null) return ledger;
  const fromMs = control.prepare('SELECT min(started_at) FROM ledger_segments').pluck().get() as
    number | null;
  const problem = `${toIso(atMs)} is ${atMs > nowMs ? 'in the future' : 'before the history that is kept'}.`;
  const range =
    fromMs === null
      ? 'No engine has recorded any history in this data folder yet.'
      : `The ledger can be rebuilt from ${toIso(fromMs)} to ${toIso(nowMs)}.`;
  throw new ConsoleError('usage', `${problem} ${range}`);
}

/** The last ledger that any engine recorded. */
export function readLastLedger(control: Database): Ledger | null {
  return replay(control, Number.MAX_SAFE_INTEGER)?.ledger ?? null;
}

/** A segment's changes. Null stands for the open segment's, which are still rows. */
export function readDeltas(control: Database, packed: Buffer | null): LedgerDelta[] {
  return (
    packed === null ? JSON.parse(control.prepare(OPEN_CHANGES).pluck().get() as string) : unpack(packed)
  ) as LedgerDelta[];
}

function replay(control: Database, atMs: number): Replay | null {
  const segment = control
    .prepare(
      `SELECT id, started_at AS startMs, base, changes FROM ledger_segments WHERE id = (${SEGMENT_AT})`,
    )
    .get(atMs) as { id: number; startMs: number; base: Buffer; changes: Buffer | null } | undefined;
  if (segment === undefined) return null;
  const ledger = unpack(segment.base) as Ledger;
  const deltas = readDeltas(control, segment.changes);
  const due = deltas.filter(([afterStartMs]) => segment.startMs + afterStartMs <= atMs);
  for (const delta of due) applyDelta(ledger, delta);
  ledger.takenAt = toIso(segment.startMs + (due.at(-1)?.[0] ?? 0));
  return { segmentId: segment.id, ledger, atEnd: due.length === deltas.length };
}

/** Between one engine's last record and the next one's first, nobody watched the members. */
function markOutage(control: Database, { segmentId, ledger, atEnd }: Replay, atMs: number): Ledger {
  const next = control
    .prepare('SELECT started_at AS startMs, boot FROM ledger_segments WHERE id > ? ORDER BY id LIMIT 1')
    .get(segmentId) as { startMs: number; boot: number } | undefined;
  if (!atEnd || next?.boot !== 1) return ledger;
  // A snapshot shows that the engine was still alive, although nothing changed.
  const snapshotMs = control
    .prepare(`SELECT max(taken_at) FROM snapshots WHERE taken_at < ? AND origin <> 'rebuilt'`)
    .pluck()
    .get(next.startMs) as number | null;
  const aliveMs = Math.max(Date.parse(ledger.takenAt), snapshotMs ?? 0);
  if (atMs <= aliveMs) return ledger;

  const [last, back] = [toIso(aliveMs), toIso(next.startMs)];
  const text =
    ledger.chain.state === 'offline'
      ? `No engine ran from ${last} to ${back}. This is the ledger as it was left; pushes in between went unseen.`
      : `The engine ended without shutting down, at some time after ${last}, and the next started at ${back}. ` +
        'This is the last ledger that it recorded.';
  return {
    ...ledger,
    chain: {
      ...ledger.chain,
      state: 'offline',
      queued: 0,
      running: null,
      repopulate: null,
      hold: ledger.chain.hold?.state === 'paused' ? ledger.chain.hold : null,
    },
    notices: [...ledger.notices, { level: 'warning', text }],
  };
}
