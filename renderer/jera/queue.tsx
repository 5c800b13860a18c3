import { Ban, CircleCheck, Repeat, RotateCw } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { QueueEntry, QueueView } from '../../shared/contract/jobs.ts';
import { formatAge, plural } from '../../shared/describe.ts';
import { formatDuration } from '../../shared/time.ts';
import { navigate, useNow, usePlace } from '../store/index.ts';
import {
  Badge,
  type Column,
  EmptyState,
  Explained,
  IconButton,
  Since,
  Stat,
  StateBadge,
  Stats,
  Table,
  Until,
} from '../ui/index.ts';
import { DrainStat } from './drain-stat.tsx';
import { cancelJob, retryCell } from './job-actions.ts';

const HELD = {
  paused: 'The chain is paused',
  exclusive: 'The gate is held',
  yielding: 'Yielding to a republish',
};

export function QueueStats({ queue }: { queue: QueueView }): ReactNode {
  const { running, pending, hold, defer, totals } = queue;
  const now = useNow();
  const spentMs = defer.busySince === null ? 0 : now - Date.parse(defer.busySince);
  const leftMs = defer.maxDeferMs - spentMs;
  const retrying = pending.filter(({ retryAt }) => retryAt !== null).length;
  return (
    <Stats>
      <Stat
        label="Running"
        hint={
          running
            ? `${running.repo}, for ${formatAge(now - Date.parse(running.startedAt))}`
            : hold
              ? HELD[hold.state]
              : 'The worker is idle'
        }
      >
        {running?.name ?? 'Nothing'}
      </Stat>
      <Stat
        label="Queued"
        hint={
          retrying > 0 ? `${retrying} to be retried` : `${plural(totals.duplicates, 'duplicate')} absorbed`
        }
      >
        {plural(pending.length, 'job')}
      </Stat>
      <DrainStat queue={queue} />
      <Stat
        label="Defer budget"
        hint={
          defer.busySince === null ? 'Nothing to wait for' : `of ${formatDuration(defer.maxDeferMs)}, in use`
        }
      >
        {leftMs > 0 ? `${formatAge(leftMs)} left` : 'Spent'}
      </Stat>
      <Stat label="Since the start" hint={`${formatDuration(totals.deferredMs)} deferred`}>
        <Explained>{plural(totals.rearms, 're-arm')}</Explained>
      </Stat>
    </Stats>
  );
}

/** Place 0 is the running job. */
type Row = QueueEntry & { place: number; rearmed?: boolean };

function RowState({ row }: { row: Row }): ReactNode {
  return (
    <span className="inline">
      {row.retryAt === null ? (
        <StateBadge state={row.place === 0 ? 'running' : 'queued'} />
      ) : (
        <Badge tone="bad" icon={RotateCw}>
          retry in <Until at={row.retryAt} />
        </Badge>
      )}
      {row.rearmed && (
        <Badge tone="warn" icon={Repeat} title="Submitted while it runs: one fresh job follows this one">
          re-armed
        </Badge>
      )}
    </span>
  );
}

// The buttons are for the mouse; by keyboard, Enter opens the job's panel, which has the same.
function RowActions({ row }: { row: Row }): ReactNode {
  return (
    <>
      {row.retryAt !== null && (
        <IconButton
          small
          tabIndex={-1}
          icon={RotateCw}
          label="Retry now"
          onClick={() => retryCell(row.key)}
        />
      )}
      <IconButton
        small
        tabIndex={-1}
        icon={Ban}
        label={`Cancel job #${row.jobId}`}
        onClick={() => cancelJob(row.jobId)}
      />
    </>
  );
}

const COLUMNS: Column<Row>[] = [
  { id: 'place', header: 'Place', width: 76, align: 'end', cell: ({ place }) => place || 'now' },
  { id: 'state', header: 'State', width: 180, cell: (row) => <RowState row={row} /> },
  { id: 'name', header: 'Feed or lens', width: 120, grow: 1, cell: (row) => row.name },
  { id: 'repo', header: 'Member', width: 90, grow: 1, cell: (row) => row.repo },
  { id: 'cause', header: 'Cause', optional: true, width: 76, grow: 1, cell: (row) => row.cause },
  {
    id: 'age',
    header: 'Queued for',
    optional: true,
    width: 100,
    align: 'end',
    cell: (row) => <Since at={row.queuedAt} />,
  },
  {
    id: 'duplicates',
    header: 'Duplicates',
    optional: true,
    width: 88,
    align: 'end',
    cell: (row) => row.duplicates || '',
  },
  {
    id: 'actions',
    header: 'Actions',
    optional: true,
    width: 76,
    align: 'end',
    cell: (row) => <RowActions row={row} />,
  },
];

export function QueueTable({ queue }: { queue: QueueView }): ReactNode {
  const place = usePlace();
  const rows = useMemo(
    (): Row[] => [
      ...(queue.running ? [{ ...queue.running, place: 0 }] : []),
      ...queue.pending.map((entry, index) => ({ ...entry, place: index + 1 })),
    ],
    [queue],
  );
  return (
    <Table
      label="Queue"
      rows={rows}
      identify={({ jobId }) => jobId}
      columns={COLUMNS}
      isSelected={(row) => row.jobId === place.id}
      onOpen={(row) => navigate({ ...place, id: row.jobId })}
      empty={
        <EmptyState icon={CircleCheck} title="The queue is empty">
          <Explained>After a push, its feeds and lenses are queued here in run order.</Explained>
        </EmptyState>
      }
    />
  );
}
