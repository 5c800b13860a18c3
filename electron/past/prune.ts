import { lane } from '../../shared/contract/past.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';
import { SEGMENT_AT } from './ledger-at.ts';

/** A packed ledger takes about as long to delete as this many plain rows. */
const LEDGER_WEIGHT = 50;

const LANES = lane.options.map((name) => `'${name}'`).join(', ');
const PRUNINGS = [
  // The segment that holds the cut-off stays, so that the oldest retained instant can be rebuilt.
  { table: 'ledger_segments', key: 'id', where: `id < (${SEGMENT_AT}) ORDER BY id`, weight: LEDGER_WEIGHT },
  {
    table: 'snapshots',
    key: 'id',
    where: `taken_at < ? AND origin = 'scheduled' AND note = ''`,
    weight: LEDGER_WEIGHT,
  },
  { table: 'lag_episodes', key: 'id', where: 'ended_at < ?', weight: 1 },
  {
    table: 'activity_minutes',
    key: 'lane, minute',
    where: `lane IN (${LANES}) AND minute <= ? - ${MINUTE_MS}`,
    weight: 1,
  },
];

/** Deletes one batch of what is older than `beforeMs`. Returns its size in rows: less than `limit` once done. */
export function prunePast(control: Database, beforeMs: number, limit: number): number {
  return control.transaction(() => {
    let left = limit;
    for (const { table, key, where, weight } of PRUNINGS) {
      const { changes } = control
        .prepare(
          `DELETE FROM ${table} WHERE (${key}) IN (SELECT ${key} FROM ${table} WHERE ${where} LIMIT ?)`,
        )
        .run(beforeMs, Math.ceil(left / weight));
      left = Math.max(0, left - changes * weight);
    }
    return limit - left;
  })();
}
