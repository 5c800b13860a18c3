import type { Handlers } from '../../shared/contract/define.ts';
import type { pastRequests } from '../../shared/contract/past.ts';
import { requireLedgerAt } from '../past/ledger-at.ts';
import { listSnapshots, readSnapshot } from '../past/snapshot-rows.ts';
import { readLag, readLastPushes } from './past-lag.ts';
import { readTimeline } from './past-timeline.ts';
import type { QueryContext } from './query-context.ts';

export const pastQueries: Handlers<typeof pastRequests, QueryContext> = {
  'history.ledger': ({ at }, { control, nowMs }) => requireLedgerAt(control, Date.parse(at), nowMs),
  'history.timeline': ({ from, to }, { control }) => readTimeline(control, Date.parse(from), Date.parse(to)),
  'history.lag': ({ period }, { control, workspace, nowMs }) => ({
    ...readLag(control, period, workspace.targetLagMs, nowMs),
    lastPushes: readLastPushes(control, workspace.members),
  }),
  'snapshots.list': (filter, { control }) => listSnapshots(control, filter),
  'snapshots.get': ({ id }, { control }) => readSnapshot(control, id),
};
