import { CircleHelp } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { describeDays, describeOpen, describeSummary } from '../../shared/describe-changes.ts';
import type { Place } from '../../shared/place.ts';
import { useLive, useRequest } from '../store/index.ts';
import { EmptyState, Link } from '../ui/index.ts';
import { ChangeTable } from './change-table.tsx';
import styles from './changes.module.css';
import { Doubts } from './doubts.tsx';
import { Nothing } from './nothing.tsx';
import { Unseen } from './unseen.tsx';
import { useReloading, useSummary } from './use-changes.ts';

const DAYS = 7;
/** Counting reads every open finding of every member. */
const COUNT_GAP_MS = 5000;
const WEEK: Place = { pane: 'changes', days: DAYS };

/** The Ledger's lower half. Its ticks say that the analysis is current; this says what the analysis found. */
export const LatestChanges = memo(function LatestChanges(): ReactNode {
  const live = useLive();
  const week = useSummary(WEEK).data;
  const standing = useRequest('changes.standing', {}, useReloading(COUNT_GAP_MS)).data;
  return (
    <section className={styles.latest} aria-label="Latest changes">
      <div className={styles.heading}>
        <h2>Latest changes</h2>
        {week && (
          <Link to={WEEK} className="truncate">
            {describeDays(DAYS)}: {describeSummary(week, week.isWhole)}
          </Link>
        )}
        <span className="spacer" />
        {standing && <Link to={{ pane: 'changes', name: 'findings' }}>{describeOpen(standing)}</Link>}
      </div>
      <Unseen />
      {live ? (
        <ChangeTable
          label="Latest changes"
          place={{ pane: 'changes' }}
          empty={<Nothing progress={week?.progress} none="No change is listed" />}
        />
      ) : (
        <EmptyState icon={CircleHelp} title="Changes are unknown without the engine" />
      )}
      <Doubts progress={week?.progress} />
    </section>
  );
});
