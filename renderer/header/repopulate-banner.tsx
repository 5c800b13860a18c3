import { Ban, RefreshCw, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { Job } from '../../shared/contract/jobs.ts';
import type { Hold } from '../../shared/contract/ledger.ts';
import { describeHold, formatCount, plural } from '../../shared/describe.ts';
import { formatDuration, MINUTE_MS } from '../../shared/time.ts';
import { cancelJob, resumeChain } from '../jera/job-actions.ts';
import { useLedger, useNow, useRequest } from '../store/index.ts';
import { Button, IconButton, Link, Progress, STATE_LOOKS } from '../ui/index.ts';
import styles from './header.module.css';
import { dismissAnswer, useRepopulateAnswer } from './repopulate.ts';

function Waiting({ hold }: { hold: Hold }): ReactNode {
  return <span aria-live="off">Waiting. {describeHold(hold, useNow())}</span>;
}

function Ended({ job, endedAt }: { job: Job; endedAt: string }): ReactNode {
  const { tone, icon: Icon } = STATE_LOOKS[job.status];
  const clean = job.status === 'done' && job.reason === null;
  useEffect(() => {
    if (!clean) return;
    const timer = setTimeout(dismissAnswer, MINUTE_MS);
    return () => clearTimeout(timer);
  }, [clean, job.id]);
  return (
    <div className={styles.banner} role="status" aria-label="Repopulate" data-tone={tone}>
      <Icon aria-hidden />
      <strong>
        <Link to={{ pane: 'jera', id: job.id }}>Repopulate #{job.id}</Link> {job.status}
      </strong>
      <span className={styles.text}>
        After {formatDuration(Date.parse(endedAt) - Date.parse(job.queuedAt))}. {job.reason}
      </span>
      <IconButton small icon={X} label="Dismiss" onClick={dismissAnswer} />
    </div>
  );
}

/** The answer to a press, then the progress of any operator's Repopulate, then how this operator's ended. */
export function RepopulateBanner(): ReactNode {
  const answer = useRepopulateAnswer();
  const { repopulate: progress, hold } = useLedger((ledger) => ledger.chain);
  const answeredId = answer && (answer.accepted ? answer.jobId : answer.runningJobId);
  const jobId = progress?.jobId ?? answeredId;
  const job = useRequest('jobs.list', progress === null && jobId !== null ? { id: jobId } : null, {
    reloadOn: ['jobs.changed'],
  }).data?.[0];

  if (jobId === null) return null;
  if (job?.endedAt) return <Ended job={job} endedAt={job.endedAt} />;

  const mine = jobId === answeredId ? answer : null;
  const refused = mine?.accepted === false;
  const heldBy = progress === null && mine?.accepted ? mine.heldBy : hold;
  const link = <Link to={{ pane: 'jera', id: jobId }}>Repopulate #{jobId}</Link>;
  return (
    <div
      className={styles.banner}
      role="status"
      aria-label="Repopulate"
      data-tone={refused || heldBy ? 'warn' : 'busy'}
    >
      {refused ? <Ban aria-hidden /> : <RefreshCw aria-hidden />}
      <strong>
        {refused && 'Refused: '}
        {link} {refused ? 'is already running' : mine ? 'accepted' : 'is running'}
      </strong>
      {progress && (
        <>
          <Progress label="Cells settled" value={progress.settled} max={progress.total} />
          <span aria-live="off">
            {formatCount(progress.settled)} of {plural(progress.total, 'cell')}
            {progress.repo !== null && ` of ${progress.repo}`}
            {!mine?.accepted && `, pressed by ${progress.by}`}
          </span>
        </>
      )}
      <span className="spacer truncate">{heldBy && <Waiting hold={heldBy} />}</span>
      {heldBy?.state === 'paused' && (
        <Button small onClick={resumeChain}>
          Resume the chain
        </Button>
      )}
      <Button small onClick={() => cancelJob(jobId)}>
        Cancel
      </Button>
    </div>
  );
}
