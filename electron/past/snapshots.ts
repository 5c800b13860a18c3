import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../../shared/clock.ts';
import type { EngineEvent } from '../../shared/contract.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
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
}

export interface Snapshots {
  handlers: Handlers<typeof snapshotRequests, Caller>;
  /** Keeps a snapshot, and writes it as JSON to `folder`. */
  takeScheduled(folder: string | null): Promise<void>;
}

export function startSnapshots({ clock, control, ledger: liveLedger, emit }: Parts): Snapshots {
  const announce = (): void => emit({ name: 'snapshots.changed', payload: {} });

  function keep(ledger: Ledger, from: Pick<Snapshot, 'origin' | 'by' | 'note'>): Snapshot {
    const snapshot = insertSnapshot(control, ledger, from, clock.now());
    announce();
    return snapshot;
  }

  return {
    handlers: {
      'snapshots.take': ({ note, at }, { operator: by }) => {
        const live = liveLedger();
        if (at === undefined) return keep(live, { origin: 'live', by, note });
        const nowMs = Math.max(clock.now(), Date.parse(live.takenAt));
        return keep(requireLedgerAt(control, Date.parse(at), nowMs), { origin: 'rebuilt', by, note });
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
