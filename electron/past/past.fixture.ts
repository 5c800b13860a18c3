import { isDeepStrictEqual } from 'node:util';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import type { EngineEvent } from '../../shared/contract.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';
import { openControl } from '../control/control.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import type { Database } from '../sqlite/database.ts';
import { recordLedger } from './record-ledger.ts';

export function temporaryControl(): Database {
  const control = openControl(temporaryFolder());
  onTestFinished(() => void control.close());
  return control;
}

/** One engine's life. The function announces what `edit` changes, as the engine would, and returns the ledger. */
export function bootRecorder(control: Database, first: Ledger) {
  let emit: (event: EngineEvent) => void;
  recordLedger({
    control,
    log: pino({ enabled: false }),
    subscribe: (listener) => ((emit = listener), () => {}),
  });
  let last: Ledger = { ...first, members: [], cells: [] };
  const announce = (next: Ledger) => {
    const moved = <T>(now: T[], before: T[]) =>
      now.filter((item, index) => !isDeepStrictEqual(item, before[index]));
    const [members, cells] = [moved(next.members, last.members), moved(next.cells, last.cells)];
    emit({
      name: 'ledger.changed',
      payload: { ...next, members, cells, memberNames: next.members.map((m) => m.name) },
    });
    return (last = next);
  };
  announce(first);
  return (atMs: number, edit: (ledger: Ledger) => unknown): Ledger => {
    const next = { ...structuredClone(last), takenAt: toIso(atMs) };
    edit(next);
    return announce(next);
  };
}
