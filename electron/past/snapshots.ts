import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../../shared/clock.ts';
import type { Connection, EngineEvent } from '../../shared/contract.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
import type { Handover } from '../../shared/contract/handover.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import type { Snapshot, snapshotRequests } from '../../shared/contract/snapshots.ts';
import { renderSnapshot, snapshotFileName } from '../../shared/snapshot-formats.ts';
import type { Database } from '../sqlite/database.ts';
import { saveFile } from '../workspace/save-file.ts';
import { requireLedgerAt } from './ledger-at.ts';
import { annotateSnapshot, insertSnapshot } from './snapshot-rows.ts';

interface Parts {
  clock: Clock;
  control: Database;
  ledger(): Ledger;
  emit(event: EngineEvent): void;
  connect(operator: string): Connection;
}

export interface Snapshots {
  handlers: Handlers<typeof snapshotRequests, Caller>;
  /** Keeps a snapshot, and writes it as JSON to `folder`. */
  takeScheduled(folder: string | null): Promise<void>;
}

export function startSnapshots({ clock, control, ledger: liveLedger, emit, connect }: Parts): Snapshots {
  const announce = (): void => emit({ name: 'snapshots.changed', payload: {} });

  function keep(ledger: Ledger, from: Pick<Snapshot, 'origin' | 'by' | 'note' | 'handover'>): Snapshot {
    const snapshot = insertSnapshot(control, ledger, from, clock.now());
    announce();
    return snapshot;
  }

  /** As a request, so that the query thread replays the period and this one stays free. */
  function readHandover(operator: string, from: string, to: string): Promise<Handover> {
    const connection = connect(operator);
    return connection.request('history.handover', { from, to }).finally(() => connection.close());
  }

  return {
    handlers: {
      'snapshots.take': async ({ note, at, since }, { operator: by }) => {
        const live = liveLedger();
        const nowMs = Math.max(clock.now(), Date.parse(live.takenAt));
        const ledger = at === undefined ? live : requireLedgerAt(control, Date.parse(at), nowMs);
        const handover = since === undefined ? undefined : await readHandover(by, since, ledger.takenAt);
        return keep(ledger, { origin: at === undefined ? 'live' : 'rebuilt', by, note, handover });
      },
      'snapshots.annotate': ({ id, note }) => {
        annotateSnapshot(control, id, note);
        announce();
        return {};
      },
    },
    async takeScheduled(folder) {
      const snapshot = keep(liveLedger(), { origin: 'scheduled', by: null, note: '' });
      if (folder === null) return;
      await mkdir(folder, { recursive: true });
      await saveFile(join(folder, snapshotFileName(snapshot, 'json')), renderSnapshot(snapshot, 'json'));
    },
  };
}
