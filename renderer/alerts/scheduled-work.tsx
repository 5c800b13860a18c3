import { CalendarClock, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ScheduledJob } from '../../shared/contract/alerts.ts';
import { isUnderWay } from '../../shared/contract/dispatch.ts';
import { act, request, useRequest, useWorkspace } from '../store/index.ts';
import {
  Await,
  Button,
  Dialog,
  futureTime,
  FutureTimeField,
  Scroll,
  Section,
  Select,
  StateBadge,
  Time,
  Until,
} from '../ui/index.ts';
import styles from './alerts.module.css';
import { Attempts, DISPATCH_LOOKS } from './deliveries.tsx';

export function ScheduledWork(): ReactNode {
  const jobs = useRequest('schedule.list', {}, { reloadOn: ['schedule.changed'] });
  const [planning, setPlanning] = useState(false);
  const list = (some: ScheduledJob[]): ReactNode => (
    <ul className={styles.rows}>
      {some.map((job) => (
        <JobRow key={job.id} job={job} />
      ))}
    </ul>
  );
  const plan = (
    <Button small icon={CalendarClock} onClick={() => setPlanning(true)}>
      Repopulate later…
    </Button>
  );
  return (
    <Await on={jobs}>
      {(all) => (
        <Scroll label="Scheduled work">
          <Section title="To come" actions={plan}>
            {list(all.filter(isUnderWay))}
          </Section>
          {!all.every(isUnderWay) && (
            <Section title="Ended">{list(all.filter((job) => !isUnderWay(job)))}</Section>
          )}
          {planning && <RepopulateLaterDialog onClose={() => setPlanning(false)} />}
        </Scroll>
      )}
    </Await>
  );
}

function JobRow({ job }: { job: ScheduledJob }): ReactNode {
  const { id, state, dueAt } = job;
  const cancelLabel = job.recurring ? 'Skip once' : job.kind === 'resume' ? 'Stay paused' : 'Cancel';
  return (
    <li className={styles.entry}>
      <div className={styles.heading}>
        <strong>{job.description}</strong>
        {job.by !== null && <span className="muted">set by {job.by}</span>}
        {state !== 'pending' && (
          <StateBadge state={DISPATCH_LOOKS[state]}>{state === 'claimed' ? 'running' : state}</StateBadge>
        )}
        <span className={styles.when}>
          {state === 'pending' && (
            <>
              in <Until at={dueAt} /> ·{' '}
            </>
          )}
          <Time at={dueAt} />
        </span>
        {state === 'pending' && (
          <Button small className={styles.jobAction} onClick={() => void act('schedule.cancel', { id })}>
            {cancelLabel}
          </Button>
        )}
        {state === 'dead' && (
          <Button small icon={RotateCw} onClick={() => void act('schedule.retry', { id })}>
            Run again
          </Button>
        )}
      </div>
      <Attempts attempts={job.attempts} />
    </li>
  );
}

function RepopulateLaterDialog({ onClose }: { onClose(): void }): ReactNode {
  const members = useWorkspace()?.members.map((member) => member.name) ?? [];
  const [at, setAt] = useState('03:00');
  const [repo, setRepo] = useState('');
  const run = async (): Promise<unknown> =>
    request('repopulate.schedule', { at: futureTime(at), repo: repo === '' ? undefined : repo });
  return (
    <Dialog
      title="Repopulate later"
      description="If no engine runs at that time, it starts when one next does."
      submit={{ label: 'Schedule', run }}
      onClose={onClose}
    >
      <FutureTimeField
        label="At"
        value={at}
        onChange={setAt}
        after={
          <Select
            label="Member"
            value={repo}
            options={[{ value: '', label: 'All members' }, ...members]}
            onChange={setRepo}
          />
        }
      />
    </Dialog>
  );
}
