import type { ReactNode } from 'react';
import { describeSummary } from '../../shared/describe-changes.ts';
import { navigate, usePlace } from '../store/index.ts';
import { Chip, Toolbar } from '../ui/index.ts';
import { ChangeTable } from './change-table.tsx';
import styles from './changes.module.css';
import { Doubts } from './doubts.tsx';
import { listOf } from './filter.ts';
import { AuthorFilter, describePeriod, FindingsFilter, MemberFilter, PeriodFilter } from './filters.tsx';
import { Nothing } from './nothing.tsx';
import { OlderChanges } from './older-changes.tsx';
import { Unseen } from './unseen.tsx';
import { useSummary } from './use-changes.ts';

export function ChangeList(): ReactNode {
  const place = usePlace();
  const summary = useSummary(place).data;
  const isUnseen = place.only === 'unseen';
  const sentence = summary && describeSummary(summary, summary.isWhole);
  return (
    <>
      <Toolbar>
        <MemberFilter />
        <FindingsFilter />
        <AuthorFilter />
        <PeriodFilter />
        {isUnseen && (
          <Chip label="Not seen yet" onRemove={() => navigate({ ...listOf(place), only: undefined })} />
        )}
      </Toolbar>
      <p className={`${styles.summary} truncate`} role="status" aria-label="Summary" title={sentence}>
        {summary && (
          <>
            <strong>{describePeriod(place)}:</strong> {sentence}
          </>
        )}
      </p>
      <ChangeTable
        label="Changes"
        place={place}
        remembers
        empty={
          <Nothing
            progress={summary?.progress}
            none={summary?.cut.length ? 'No listed change matches' : 'No change matches'}
          />
        }
      />
      <Unseen />
      <Doubts progress={summary?.progress} />
      {summary && <OlderChanges cut={summary.cut} since={summary.filter.since} />}
    </>
  );
}
