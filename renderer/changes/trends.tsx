import { type ReactNode, useMemo } from 'react';
import { create } from 'zustand';
import type { TrendPoint } from '../../shared/contract/changes.ts';
import { cutShort, type Measure, MEASURES } from '../../shared/describe-changes.ts';
import { signed } from '../../shared/describe-size.ts';
import { formatCount } from '../../shared/describe.ts';
import { DAY_MS } from '../../shared/time.ts';
import { engineNow, navigate, usePlace, useRequest } from '../store/index.ts';
import { type Column, EmptyState, NoAnswer, Table, Toolbar, When } from '../ui/index.ts';
import { Doubts } from './doubts.tsx';
import { filterOf, memberOf, withChange } from './filter.ts';
import { MemberFilter, PeriodFilter } from './filters.tsx';
import { Nothing } from './nothing.tsx';
import { OlderChanges } from './older-changes.tsx';
import { Sparkline, toneOfStep, TrendChart } from './trend-chart.tsx';
import { type Step, trendOf } from './trend-steps.ts';
import styles from './trends.module.css';
import { useReloading } from './use-changes.ts';

// Kept outside the pane, so that Back finds the same chart.
const useMeasure = create<Measure>(() => 'openFindings');

function StepFigure({ step, measure }: { step: number; measure: Measure }): ReactNode {
  return (
    <span className="toned numeric" data-tone={toneOfStep(step, measure)}>
      {signed(step)}
    </span>
  );
}

function stepColumns(measure: Measure): Column<Step>[] {
  return [
    {
      id: 'step',
      header: 'Step',
      width: 84,
      align: 'end',
      sortBy: ({ step }) => step,
      cell: ({ step }) => <StepFigure step={step} measure={measure} />,
    },
    { id: 'repo', header: 'Member', width: 104, sortBy: ({ repo }) => repo, cell: ({ repo }) => repo },
    { id: 'subject', header: 'Change', width: 200, grow: 1, cell: ({ subject }) => subject },
    {
      id: 'when',
      header: 'Committed',
      width: 120,
      align: 'end',
      optional: true,
      sortBy: ({ atMs }) => atMs,
      cell: ({ at }) => <When at={at} />,
    },
  ];
}

function Charts({ points }: { points: TrendPoint[] }): ReactNode {
  const place = usePlace();
  const { days, repo, commit } = place;
  const measure = useMeasure();
  const trends = useMemo(() => {
    const sinceMs = engineNow() - (days ?? Infinity) * DAY_MS;
    return (Object.keys(MEASURES) as Measure[]).map((name) => ({
      name,
      trend: trendOf(points, name, sinceMs, engineNow()),
    }));
  }, [points, days]);
  const trend = trends.find(({ name }) => name === measure)?.trend;
  const largest = useMemo(
    () => trend?.steps.toReversed().sort((a, b) => Math.abs(b.step) - Math.abs(a.step)) ?? [],
    [trend],
  );
  const open = (step: Step): void => navigate(withChange(place, step));
  return (
    <>
      <div className={styles.tiles} role="group" aria-label="Measure">
        {trends.map(({ name, trend }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === measure}
            onClick={() => useMeasure.setState(name, true)}
          >
            <span className="muted truncate">{MEASURES[name].title}</span>
            <span className={styles.figures}>
              <strong className="numeric">{formatCount(trend.last)}</strong>
              <StepFigure step={trend.last - trend.first} measure={name} />
            </span>
            <Sparkline label={`from ${formatCount(trend.first)}`} trend={trend} />
          </button>
        ))}
      </div>
      <div className={styles.chart}>
        {trend && <TrendChart trend={trend} measure={measure} commit={commit} onPick={open} />}
      </div>
      <Table
        label="Largest steps"
        rows={largest}
        identify={(step) => [step.repo, step.commit]}
        columns={stepColumns(measure)}
        isSelected={(step) => step.repo === repo && step.commit === commit}
        onOpen={open}
        empty={<EmptyState title="No change on this chart moved it" />}
      />
    </>
  );
}

export function Trends(): ReactNode {
  const place = usePlace();
  // All of it, since a period's first step starts from the change before the period.
  const answer = useRequest('changes.trend', { repo: memberOf(place) }, useReloading(3000));
  const measure = useMeasure();
  const { points, progress } = answer.data ?? {};
  const { since } = filterOf(place, engineNow(), 0);
  return (
    <>
      <Toolbar>
        <MemberFilter />
        <PeriodFilter />
        {measure === 'openFindings' && (
          <span className="muted">
            Findings counts accepted ones too, and neither version skew nor binary growth
          </span>
        )}
      </Toolbar>
      {points === undefined ? (
        <NoAnswer on={answer} />
      ) : points.length === 0 ? (
        <Nothing progress={progress} none="No change is listed" />
      ) : (
        <Charts points={points} />
      )}
      <Doubts progress={progress} />
      {progress && <OlderChanges cut={cutShort(progress, since)} since={since} />}
    </>
  );
}
