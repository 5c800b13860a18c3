import { Gauge } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { lagPeriod, type Lag, type LagPeriod } from '../../shared/contract/past.ts';
import { formatCount, formatShare, plural } from '../../shared/describe.ts';
import { SECOND_MS, formatDuration } from '../../shared/time.ts';
import { DrainStat } from '../jera/drain-stat.tsx';
import { showLedgerAt } from '../snapshots/viewed-time.ts';
import { useLedger, useLedgerNow, useRequest } from '../store/index.ts';
import { Await, EmptyState, Pane, PaneHeader, Segmented, Stat, Stats, Time } from '../ui/index.ts';
import { LagChart, LagLegend } from './lag-chart.tsx';
import { LagTable } from './lag-table.tsx';
import styles from './lag.module.css';

const PERIODS = lagPeriod.options.map((value) => ({ value, label: `Last ${value}` }));

export function LagPane(): ReactNode {
  const [period, setPeriod] = useState<LagPeriod>('hour');
  // An open episode grows, also while a slow fetch changes nothing. With all current, a poll is no reason to read.
  const isCurrent = useLedger(({ cells }) => cells.every((cell) => cell.state === 'current'));
  const nowMs = useLedgerNow();
  const version = isCurrent ? null : Math.floor(nowMs / SECOND_MS);
  const total = useLedger((ledger) => ledger.lenses.total);
  const lag = useRequest(
    'history.lag',
    { period },
    { reloadOn: ['jobs.changed', 'workspace.changed'], version, gapMs: 2000 },
  );
  const queue = useRequest('jera.queue', {}, { reloadOn: ['jobs.changed'], version, gapMs: 1000 }).data;
  return (
    <Pane>
      <PaneHeader
        title="Lag"
        summary={`From a push being seen until all ${total} lenses of its member include it`}
      >
        <Segmented label="Period" value={period} options={PERIODS} onChange={setPeriod} />
      </PaneHeader>
      <Await on={lag}>
        {(data) => (
          <>
            <Stats>
              <Figures lag={data} />
              {queue ? <DrainStat queue={queue} /> : <Stat label="Queue drains in">–</Stat>}
            </Stats>
            {data.overall === null ? (
              <EmptyState icon={Gauge} title={`No push was seen in the last ${period}`}>
                Lag is measured from each push. The target is {formatDuration(data.targetMs)}.
              </EmptyState>
            ) : (
              <div className={styles.chart}>
                <div className="inline">
                  <LagLegend />
                  <span className="spacer" />
                  <span className="muted">
                    As of <Time at={data.to} />
                  </span>
                </div>
                <LagChart lag={data} onPick={showLedgerAt} />
              </div>
            )}
            {(data.overall !== null || Boolean(data.lastPushes?.length)) && <LagTable lag={data} />}
          </>
        )}
      </Await>
    </Pane>
  );
}

function Figures({ lag: { overall, targetMs, members } }: { lag: Lag }): ReactNode {
  const waiting = members.filter((member) => member.openSince !== null).length;
  const length = (ms: number | undefined): ReactNode =>
    ms === undefined ? (
      '–'
    ) : (
      <span className="toned" data-tone={ms > targetMs ? 'bad' : undefined}>
        {formatDuration(ms)}
      </span>
    );
  return (
    <>
      <Stat
        label={`Within target, ${formatDuration(targetMs)}`}
        hint={
          overall &&
          `${formatCount(overall.overTarget)} of ${plural(overall.episodes, 'push', 'pushes')} over`
        }
      >
        {overall === null ? '–' : formatShare(overall.episodes - overall.overTarget, overall.episodes)}
      </Stat>
      <Stat label="Median">{length(overall?.p50Ms)}</Stat>
      <Stat label="95th percentile">{length(overall?.p95Ms)}</Stat>
      <Stat label="Worst" hint={members[0]?.repo}>
        {length(overall?.worstMs)}
      </Stat>
      <Stat label="Waiting now">{plural(waiting, 'member')}</Stat>
    </>
  );
}
