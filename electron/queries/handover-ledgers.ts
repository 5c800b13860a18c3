import type { HandoverEntry } from '../../shared/contract/handover.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { describeFailing } from '../../shared/describe.ts';
import { SEGMENT_AT, readDeltas } from '../past/ledger-at.ts';
import { applyDelta } from '../past/ledger-delta.ts';
import { unpack } from '../past/packed-json.ts';
import type { Database } from '../sqlite/database.ts';
import { entryAt, type Period } from './handover-entry.ts';

interface Step {
  atMs: number;
  /** It is changed in place by the next step. */
  ledger: Ledger;
  isBoot: boolean;
}

/** Each recorded ledger, from the last segment that began by `fromMs`. One segment is in memory at a time. */
function* replay(control: Database, { fromMs, toMs }: Period): Generator<Step> {
  const segments = control.prepare<
    number[],
    { startMs: number; boot: number; base: Buffer; changes: Buffer | null }
  >(
    `SELECT started_at AS startMs, boot, base, changes FROM ledger_segments
     WHERE id >= coalesce((${SEGMENT_AT}), 0) AND started_at <= ? ORDER BY id`,
  );
  for (const { startMs, boot, base, changes } of segments.iterate(fromMs, toMs)) {
    const ledger = unpack(base) as Ledger;
    yield { atMs: startMs, ledger, isBoot: boot === 1 };
    for (const delta of readDeltas(control, changes)) {
      if (startMs + delta[0] > toMs) break;
      applyDelta(ledger, delta);
      yield { atMs: startMs + delta[0], ledger, isBoot: false };
    }
  }
}

/** What only the past ledgers know: members' errors, and when no engine was watching. */
export function readLedgerEntries(control: Database, period: Period): HandoverEntry[] {
  const entries: HandoverEntry[] = [];
  const errors = new Map<string, HandoverEntry>();
  let stop: HandoverEntry | null = null;
  let lastMs: number | null = null;

  /** What had ended before the period is no part of it. */
  function end(began: HandoverEntry, ended: HandoverEntry): void {
    if (Date.parse(ended.at) >= period.fromMs) entries.push(began, ended);
  }

  for (const { atMs, ledger, isBoot } of replay(control, period)) {
    if (lastMs === null && atMs > period.fromMs)
      entries.push(
        entryAt(atMs, 'history.begins', 'The history that is kept begins here. What came before is unknown'),
      );
    if (isBoot && lastMs !== null)
      stop ??= entryAt(
        lastMs,
        'engine.lost',
        'The engine ended without shutting down, at some time after this',
      );
    lastMs = atMs;

    if (ledger.chain.state === 'offline') {
      stop ??= entryAt(
        atMs,
        'engine.stopped',
        'No engine runs from here on, so pushes go unseen and no alert fires',
      );
    } else if (stop !== null) {
      end(stop, entryAt(atMs, 'engine.started', 'An engine started'));
      stop = null;
    }

    for (const member of ledger.members) {
      if (member.error === null || errors.has(member.name)) continue;
      const sinceMs = member.errorSince === null ? atMs : Date.parse(member.errorSince);
      errors.set(
        member.name,
        entryAt(sinceMs, 'error.began', describeFailing([member]), {
          repo: member.name,
          detail: member.error,
        }),
      );
    }
    for (const [repo, began] of errors) {
      const member = ledger.members.find(({ name }) => name === repo);
      if (member !== undefined && member.error !== null) continue;
      end(
        began,
        entryAt(atMs, 'error.ended', `${repo} ${member ? 'has no error any more' : 'was removed'}`, { repo }),
      );
      errors.delete(repo);
    }
  }
  return [...entries, ...errors.values(), ...(stop === null ? [] : [stop])];
}
