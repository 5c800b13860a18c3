import { existsSync } from 'node:fs';
import { type Connection, queryRequests } from '../../shared/contract.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { ledgerOf, memberLedgerOf, splitByMember, offlineChain } from '../chain/ledger.ts';
import { Standing } from '../chain/standing.ts';
import { requireOwner } from '../control/claim-control.ts';
import { CONTROL_MIGRATIONS, controlFile, openControlForReading } from '../control/control.ts';
import { isLocked } from '../control/data-folder.ts';
import { readStamps } from '../folding/stamps.ts';
import { readFaults } from '../jera/faults.ts';
import { readPause } from '../jera/gates.ts';
import { hasOpenJobs } from '../jera/orphans.ts';
import { FOLDS } from '../lenses/folds.ts';
import { readLastLedger } from '../past/ledger-at.ts';
import { type QueryMethod, runQuery } from '../queries/queries.ts';
import { queryWorkspace } from '../queries/query-context.ts';
import { type Database, formatOf, isDamage } from '../sqlite/database.ts';
import { parseRequest } from '../transport/switchboard.ts';
import { hasDerivedTables } from '../warehouse/derived-tables.ts';
import { readPublications } from '../warehouse/publication.ts';
import { WAREHOUSE_MIGRATIONS, openWarehouseForReading, warehouseFile } from '../warehouse/warehouse.ts';
import type { Workspace } from '../workspace/workspace.ts';

/**
 * Answers the ledger and the queries from the files alone. Null if an engine must see to them first: they are
 * missing, of an older format, or hold the open jobs of a process that is gone.
 */
export function openOffline(workspace: Workspace, dataDir: string): Connection | null {
  if (!existsSync(controlFile(dataDir)) || !existsSync(warehouseFile(dataDir))) return null;
  const opened = new DisposableStack();
  try {
    const control = opened.adopt(openControlForReading(dataDir), (db) => db.close());
    const warehouse = opened.adopt(openWarehouseForReading(dataDir), (db) => db.close());
    const ready =
      formatOf(control) === CONTROL_MIGRATIONS.length &&
      formatOf(warehouse) === WAREHOUSE_MIGRATIONS.length &&
      hasDerivedTables(warehouse, FOLDS) &&
      (!hasOpenJobs(control) || isLocked(dataDir));
    if (!ready) return null;
    requireOwner(control, dataDir, workspace.name);

    const held = opened.move();
    const closed = Promise.withResolvers<string>();
    return {
      async request(name, input) {
        const { method, params } = parseRequest(name, input);
        if (method === 'ledger.get') return readLedger(workspace, control, warehouse) as never;
        if (!(method in queryRequests))
          throw new ConsoleError('refused', `${method} needs a running engine.`);
        const context = {
          control,
          warehouse,
          dataDir,
          workspace: queryWorkspace(workspace),
          nowMs: Date.now(),
        };
        return (await runQuery(method as QueryMethod, params, context)) as never;
      },
      subscribe: () => () => undefined,
      closed: closed.promise,
      close() {
        held.dispose();
        closed.resolve('The connection was closed.');
      },
    };
  } catch (error) {
    // An engine knows which of the two files can be set aside.
    if (isDamage(error)) return null;
    throw error;
  } finally {
    opened.dispose();
  }
}

function readLedger(workspace: Workspace, control: Database, warehouse: Database): Ledger {
  const standing = new Standing(workspace, FOLDS, control, readFaults(control));
  standing.setWarehouse(
    warehouse.transaction(() => ({
      publications: readPublications(warehouse),
      stamps: readStamps(warehouse),
    }))(),
  );
  const nowMs = Date.now();
  const pause = readPause(control);
  // The next engine ends it as it starts.
  const hasRunOut = typeof pause?.until === 'string' && Date.parse(pause.until) <= nowMs;
  const last = splitByMember(readLastLedger(control));
  const parts = workspace.members.map((member) =>
    memberLedgerOf(standing, member, { nowMs, before: last.get(member.name), activityOf: () => 'idle' }),
  );
  return ledgerOf(standing, parts, {
    takenAtMs: nowMs,
    chain: offlineChain(hasRunOut ? null : pause),
    notices: [],
  });
}
