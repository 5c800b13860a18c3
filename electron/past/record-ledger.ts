import type { Logger } from 'pino';
import type { EngineEvent } from '../../shared/contract.ts';
import type { Ledger, LedgerChange } from '../../shared/contract/ledger.ts';
import { applyLedgerChange } from '../../shared/ledger-change.ts';
import type { Database } from '../sqlite/database.ts';
import { OPEN_CHANGES } from './ledger-at.ts';
import { applyDelta, createDiffer } from './ledger-delta.ts';
import { pack } from './packed-json.ts';

/** Bounds what a rebuild replays, and what sealing a segment costs the main thread. */
export const SEGMENT_BYTES = 2 ** 20;

interface Parts {
  control: Database;
  log: Logger;
  subscribe(listener: (event: EngineEvent) => void): () => void;
}

/** Records each `ledger.changed`, in one transaction, from which any past ledger is read. */
export function recordLedger({ control, log, subscribe }: Parts): {
  stop(): void;
} {
  const addChange = control.prepare('INSERT INTO ledger_changes (change) VALUES (?)');
  let ledger: Ledger | null = null;
  let diff: ReturnType<typeof createDiffer> = () => null;
  let booting = true;
  let roomBytes = 0;

  function startSegment(base: Ledger): void {
    const changes = control.prepare(OPEN_CHANGES).pluck().get() as string;
    control
      .prepare('UPDATE ledger_segments SET changes = ? WHERE id = (SELECT max(id) FROM ledger_segments)')
      .run(pack(changes));
    control.exec('DELETE FROM ledger_changes');
    control
      .prepare('INSERT INTO ledger_segments (started_at, boot, base) VALUES (?, ?, ?)')
      .run(Date.parse(base.takenAt), Number(booting), pack(JSON.stringify(base)));
  }

  const write = control.transaction((after: Ledger, delta: string | null) => {
    if (delta === null) startSegment(after);
    else addChange.run(delta);
  });

  function record(change: LedgerChange): void {
    const delta = roomBytes > 0 ? diff(change) : null;
    if (ledger !== null && delta !== null) {
      applyDelta(ledger, delta);
    } else {
      ledger = applyLedgerChange(ledger ?? change, change);
      diff = createDiffer(ledger);
    }
    const text = delta && JSON.stringify(delta);
    try {
      write(ledger, text);
      roomBytes = text === null ? SEGMENT_BYTES : roomBytes - text.length;
      booting = false;
    } catch (error) {
      // A delta is lost, so the next record must be a whole ledger.
      roomBytes = 0;
      log.error({ err: error }, 'could not record the ledger');
    }
  }

  return {
    stop: subscribe((event) => {
      if (event.name === 'ledger.changed') record(event.payload);
    }),
  };
}
