import type { ReactNode } from 'react';
import type { Params } from '../../shared/contract.ts';
import { useRequest } from '../store/index.ts';
import { Ago, Await, Link, Section, StateBadge } from '../ui/index.ts';
import styles from './jera.module.css';
import { between, causeOf } from './job-words.ts';

/** The last few jobs of a cell or a member, for a side panel. */
export function RecentJobs({ title, filter }: { title: string; filter: Params<'jobs.list'> }): ReactNode {
  const jobs = useRequest('jobs.list', { ...filter, limit: 6 }, { reloadOn: ['jobs.changed'], gapMs: 500 });
  return (
    <Section title={title}>
      <Await on={jobs}>
        {(rows) => (
          <ul className={styles.recent}>
            {rows.length === 0 && <li className="muted">None on record.</li>}
            {rows.map((job) => (
              <li key={job.id}>
                <span>
                  <StateBadge state={job.status} />
                </span>
                <Link to={{ pane: 'jera', id: job.id }}>#{job.id}</Link>
                <span className="muted truncate">
                  {[causeOf(job), between(job.startedAt, job.endedAt)].filter(Boolean).join(', ')}
                </span>
                <span className="muted">
                  <Ago at={job.endedAt ?? job.startedAt ?? job.queuedAt} />
                </span>
                {job.reason !== null && job.status !== 'skipped' && <p title={job.reason}>{job.reason}</p>}
              </li>
            ))}
          </ul>
        )}
      </Await>
    </Section>
  );
}
