import { Ban, Grid3x3, RotateCw, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '../../shared/contract/jobs.ts';
import { navigate, useCell, useRequest } from '../store/index.ts';
import {
  Await,
  Button,
  Callout,
  EmptyState,
  Facts,
  Link,
  SidePanel,
  Since,
  STATE_LOOKS,
  StateBadge,
  Time,
} from '../ui/index.ts';
import { cancelJob, canRetry, retryCell } from './job-actions.ts';
import { between, causeOf, foldOf, KIND_NAMES } from './job-words.ts';
import { RecentJobs } from './recent-jobs.tsx';

function JobDetail({ job }: { job: Job }): ReactNode {
  const { repo, queuedAt, startedAt, endedAt } = job;
  return (
    <>
      {job.reason !== null && <Callout tone={STATE_LOOKS[job.status].tone}>{job.reason}</Callout>}
      <Facts
        facts={{
          Kind: KIND_NAMES[job.kind],
          Key: <code>{job.key}</code>,
          Member: repo && <Link to={{ pane: 'status', repo }}>{repo}</Link>,
          Cause: job.cause === 'operator' ? `pressed by ${causeOf(job)}` : causeOf(job),
          Queued: <Time at={queuedAt} />,
          Started: startedAt && <Time at={startedAt} />,
          Ended: endedAt && <Time at={endedAt} />,
          Waited: between(queuedAt, startedAt ?? endedAt) ?? <Since at={queuedAt} />,
          Ran: between(startedAt, endedAt) ?? (startedAt && <Since at={startedAt} />),
        }}
      />
      <RecentJobs title="Last jobs with this key" filter={{ key: job.key }} />
    </>
  );
}

export function JobPanel({ id, onClose }: { id: number; onClose(): void }): ReactNode {
  const found = useRequest('jobs.list', { id }, { reloadOn: ['jobs.changed'] });
  const job = found.data?.[0];
  const cell = useCell(job?.repo ?? undefined, job && foldOf(job));
  const canCancel = job?.endedAt === null && (cell !== undefined || job.kind === 'repopulate');
  return (
    <SidePanel
      title={`Job #${id}`}
      badge={job && <StateBadge state={job.status} />}
      onClose={onClose}
      actions={
        (cell ?? canCancel) && (
          <>
            {cell && canRetry(cell) && (
              <Button small variant="primary" icon={RotateCw} onClick={() => retryCell(cell.key)}>
                Retry
              </Button>
            )}
            {canCancel && (
              <Button small icon={Ban} onClick={() => cancelJob(id)}>
                Cancel job
              </Button>
            )}
            {cell && (
              <Button
                small
                icon={Grid3x3}
                onClick={() => navigate({ pane: 'ledger', repo: cell.repo, name: cell.name })}
              >
                Open cell
              </Button>
            )}
          </>
        )
      }
    >
      <Await on={found}>
        {() =>
          job ? <JobDetail job={job} /> : <EmptyState icon={SearchX} title="No such job is on record" />
        }
      </Await>
    </SidePanel>
  );
}
