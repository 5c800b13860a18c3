import { Camera } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SnapshotInfo } from '../../shared/contract/snapshots.ts';
import { plural } from '../../shared/describe.ts';
import { act, navigate, useRequest } from '../store/index.ts';
import {
  Await,
  Button,
  EmptyState,
  Pane,
  PaneHeader,
  Segmented,
  StateBadge,
  Table,
  Time,
  Toolbar,
  type Column,
} from '../ui/index.ts';
import { TimeForm } from './time-form.tsx';

export const MOST_LISTED = 2000;

const COLUMNS: Column<SnapshotInfo>[] = [
  { id: 'id', header: 'Snapshot', width: 90, cell: ({ id }) => `#${id}`, sortBy: (row) => row.id },
  {
    id: 'at',
    header: 'Ledger at',
    width: 140,
    cell: (row) => <Time at={row.takenAt} />,
    sortBy: (row) => row.takenAt,
  },
  {
    id: 'health',
    header: 'Lenses current',
    width: 250,
    cell: ({ lenses, members, cellsNotCurrent, memberErrors }) => (
      <span className="inline">
        {members?.total === 0 ? (
          <StateBadge state="unknown">no members</StateBadge>
        ) : (
          <StateBadge state={cellsNotCurrent === 0 ? 'current' : 'stale'}>
            {lenses.current} of {lenses.total}
          </StateBadge>
        )}
        {members && members.total > 0 && memberErrors === 0 && (
          <span className="muted">
            {members.current} of {plural(members.total, 'member')}
          </span>
        )}
        {memberErrors > 0 && <StateBadge state="failed">{plural(memberErrors, 'member error')}</StateBadge>}
      </span>
    ),
    sortBy: (row) => row.lenses.current,
  },
  { id: 'chain', header: 'Chain', width: 90, cell: (row) => row.chainState, sortBy: (row) => row.chainState },
  {
    id: 'by',
    header: 'Taken by',
    width: 150,
    grow: 1,
    cell: ({ by, origin }) =>
      by === null ? (
        <span className="muted">Schedule</span>
      ) : origin === 'rebuilt' ? (
        `${by}, from history`
      ) : (
        by
      ),
    sortBy: (row) => row.by,
  },
  { id: 'note', header: 'Note', width: 160, grow: 3, cell: (row) => row.note },
];

const FILTERS = [
  { value: 'all', label: 'All' },
  { value: 'kept', label: 'Taken or noted by people' },
];

export function SnapshotList(): ReactNode {
  const [filter, setFilter] = useState('all');
  const list = useRequest(
    'snapshots.list',
    { scheduled: filter === 'all', limit: MOST_LISTED },
    { reloadOn: ['snapshots.changed'], subject: 'snapshots' },
  );
  const count = list.data?.length;
  return (
    <Pane>
      <PaneHeader
        title="Snapshots"
        summary={
          count
            ? `${count === MOST_LISTED ? 'The newest ' : ''}${plural(count, 'snapshot')}. Open one to compare or export it`
            : 'The ledger as it stood earlier'
        }
      >
        <Button icon={Camera} onClick={() => void act('snapshots.take', {}, 'Snapshot taken')}>
          Take snapshot
        </Button>
      </PaneHeader>
      <Toolbar>
        <TimeForm />
        <span className="spacer" />
        <Segmented label="Which snapshots" value={filter} options={FILTERS} onChange={setFilter} />
      </Toolbar>
      <Await on={list}>
        {(rows) => (
          <Table
            label="Snapshots"
            rows={rows}
            identify={({ id }) => id}
            columns={COLUMNS}
            onOpen={({ id }) => navigate({ pane: 'snapshots', id })}
            empty={
              <EmptyState icon={Camera} title="No snapshots yet">
                Every export is kept here. To see a moment when nobody took one, type its time above.
              </EmptyState>
            }
          />
        )}
      </Await>
    </Pane>
  );
}
