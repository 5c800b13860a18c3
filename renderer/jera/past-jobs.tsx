import { ArrowUpToLine, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { jobKind, jobStatus, type Job, type JobKind, type JobStatus } from '../../shared/contract/jobs.ts';
import { navigate, useLedger, usePlace } from '../store/index.ts';
import {
  Await,
  Button,
  EmptyState,
  Select,
  Since,
  StateBadge,
  Time,
  Toolbar,
  VirtualTable,
  type Column,
} from '../ui/index.ts';
import styles from './jera.module.css';
import { between, causeOf, foldOf, KIND_NAMES } from './job-words.ts';
import { useJobPages, type JobFilter } from './use-job-pages.ts';

const COLUMNS: Column<Job>[] = [
  {
    id: 'id',
    header: 'Job',
    width: 76,
    align: 'end',
    cell: (job) => <span className="muted">{job.id}</span>,
  },
  { id: 'status', header: 'Status', width: 104, cell: (job) => <StateBadge state={job.status} /> },
  { id: 'work', header: 'Work', width: 124, grow: 1, cell: (job) => foldOf(job) ?? KIND_NAMES[job.kind] },
  { id: 'repo', header: 'Member', width: 76, grow: 1, cell: (job) => job.repo },
  { id: 'cause', header: 'Cause', optional: true, width: 76, grow: 1, cell: causeOf },
  {
    id: 'queued',
    header: 'Queued',
    optional: true,
    width: 132,
    align: 'end',
    cell: (job) => <Time at={job.queuedAt} />,
  },
  {
    id: 'took',
    header: 'Took',
    optional: true,
    width: 92,
    align: 'end',
    cell: ({ startedAt, endedAt }) => between(startedAt, endedAt) ?? (startedAt && <Since at={startedAt} />),
  },
  {
    id: 'reason',
    header: 'Error or reason',
    width: 110,
    grow: 4,
    cell: ({ status, reason }) => (
      <span className="toned" data-tone={status === 'failed' ? 'bad' : 'neutral'} title={reason ?? undefined}>
        {reason}
      </span>
    ),
  },
];

function Rows({ filter, onBackToNewest }: { filter: JobFilter; onBackToNewest(): void }): ReactNode {
  const place = usePlace();
  const pages = useJobPages(filter);
  return (
    <div className={styles.history}>
      <Await on={pages}>
        {(jobs) => (
          <VirtualTable
            label="Job history"
            columns={COLUMNS}
            rowCount={jobs.length}
            identify={({ id }) => id}
            rowAt={(index) => jobs[index]}
            onRange={pages.onRange}
            isSelected={(job) => job.id === place.id}
            onOpen={(job) => navigate({ ...place, id: job.id })}
            empty={<EmptyState icon={SearchX} title="No such job is on record" />}
          />
        )}
      </Await>
      {!pages.following && (
        <Button small className={styles.newest} icon={ArrowUpToLine} onClick={onBackToNewest}>
          Back to the newest
        </Button>
      )}
    </div>
  );
}

export function PastJobs(): ReactNode {
  const place = usePlace();
  const members = useLedger().members.map(({ name }) => name);
  const [kind, setKind] = useState<JobKind | ''>('');
  const [status, setStatus] = useState<JobStatus | ''>('');
  const [restarts, setRestarts] = useState(0);
  const filter = { kind: kind || undefined, status: status || undefined, repo: place.repo };
  return (
    <>
      <Toolbar>
        <h2 className="spacer">History</h2>
        <Select
          label="Kind"
          value={kind}
          options={[
            { value: '', label: 'All kinds' },
            ...jobKind.options.map((value) => ({ value, label: KIND_NAMES[value] })),
          ]}
          onChange={setKind}
        />
        <Select
          label="Status"
          value={status}
          options={[{ value: '', label: 'All statuses' }, ...jobStatus.options]}
          onChange={setStatus}
        />
        <Select
          label="Member"
          value={place.repo ?? ''}
          options={[{ value: '', label: 'All members' }, ...members]}
          onChange={(repo) => navigate({ ...place, repo: repo || undefined }, { replace: true })}
        />
      </Toolbar>
      <Rows
        key={JSON.stringify([filter, restarts])}
        filter={filter}
        onBackToNewest={() => setRestarts(restarts + 1)}
      />
    </>
  );
}
