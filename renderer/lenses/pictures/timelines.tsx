import { type Markish, type PlotOptions, pointerX, rectY, ruleY, text, tip } from '@observablehq/plot';
import { type ReactNode, useCallback } from 'react';
import type { Result } from '../../../shared/contract.ts';
import type { Group, Period } from '../../../shared/contract/lenses.ts';
import { plural } from '../../../shared/describe.ts';
import { Chart } from '../../ui/index.ts';
import { formatCompact } from '../wording.ts';
import { Figure } from './figure.tsx';
import { periodEnd, periodFocus, periodLabel } from './periods.ts';
import { type PictureProps, useGroups } from './picture-data.ts';

/** One layer of the stacked bars. Negative amounts hang below the axis. */
interface Series {
  label: string;
  color: string;
  amount(group: Group): number;
}

interface Span {
  start: Date;
  end: Date;
  amounts: number[];
}

interface TimelineProps {
  label: string;
  data: Result<'lenses.groups'>;
  series: Series[];
  unit: string;
  /** Only for series that are not stacked on each other. */
  cutsOutliers?: boolean;
  onPick(period: Period, start: Date): void;
}

/** On the time axis, so that a single week is a bar and not the whole picture. */
const LEAST_PERIODS = 13;

/** Where bars are cut off, so that one import of test data does not flatten every other period. */
function axisLimit(heights: number[]): number {
  const sorted = heights.filter((height) => height > 0).sort((a, b) => a - b);
  return 2.5 * (sorted[Math.floor(0.95 * sorted.length)] ?? Infinity);
}

function Timeline({ label, data, series, unit, cutsOutliers, onPick }: TimelineProps): ReactNode {
  const period = data.period ?? 'week';
  const options = useCallback(
    ({ width }: { width: number }): PlotOptions => {
      const spans = [...Map.groupBy(data.groups, ({ keys: [day] }) => String(day))].map(
        ([day, groups]): Span => {
          const start = new Date(day);
          const amounts = series.map(({ amount }) => groups.reduce((sum, group) => sum + amount(group), 0));
          return { start, end: periodEnd(period, start), amounts };
        },
      );
      const limit = cutsOutliers
        ? axisLimit(spans.map(({ amounts }) => Math.max(...amounts.map(Math.abs))))
        : Infinity;
      const cut = spans.flatMap((span) =>
        span.amounts
          .filter((amount) => Math.abs(amount) > limit)
          .map((amount) => ({ ...span, y: Math.sign(amount) * limit })),
      );
      const layers = series.flatMap(({ color }, index) =>
        spans.map((span) => ({
          ...span,
          color,
          y: Math.max(-limit, Math.min(limit, span.amounts[index] ?? 0)),
        })),
      );
      const times = spans.flatMap(({ start, end }) => [start.getTime(), end.getTime()]);
      const [fromMs, toMs, barMs] = [
        Math.min(...times),
        Math.max(...times),
        (times[1] ?? 0) - (times[0] ?? 0),
      ];
      const marginMs = Math.max(0, LEAST_PERIODS * barMs - (toMs - fromMs)) / 2;
      const barWidth = (width * barMs) / (toMs - fromMs + 2 * marginMs);
      const describe = ({ start, amounts }: Span): string =>
        [
          periodLabel(period, start),
          ...series.map((one, index) => `${one.label}: ${plural(Math.abs(amounts[index] ?? 0), unit)}`),
        ].join('\n');
      const marks: Markish[] = [
        rectY(layers, { x1: 'start', x2: 'end', y: 'y', fill: 'color', insetRight: barWidth > 3 ? 1 : 0 }),
        text(cut, {
          x: ({ start, end }: Span) => (start.getTime() + end.getTime()) / 2,
          y: 'y',
          text: ({ y }: { y: number }) => (y > 0 ? '▲' : '▼'),
          fontSize: 8,
          fill: 'var(--text)',
        }),
        ruleY([0], { stroke: 'var(--border-strong)' }),
        tip(
          spans,
          pointerX({
            frameAnchor: 'top',
            lineHeight: 1.35,
            x1: 'start',
            x2: 'end',
            title: describe,
            maxRadius: Math.max(20, barWidth / 2),
          }),
        ),
      ];
      const tickFormat = (value: number): string =>
        Number.isInteger(value) ? formatCompact(Math.abs(value)) : '';
      return {
        marginTop: 8,
        marginRight: 12,
        marginBottom: period === 'week' ? 30 : 22,
        marginLeft: 40,
        x: { type: 'utc', domain: [fromMs - marginMs, toMs + marginMs], label: null, tickSize: 4 },
        y: { label: null, grid: true, tickSize: 0, ticks: 4, nice: true, tickFormat },
        color: { type: 'identity' },
        marks,
      };
    },
    [data, series, unit, period, cutsOutliers],
  );
  if (data.groups.length === 0) return null;
  return <Chart<Span> label={label} options={options} onPick={({ start }) => onPick(period, start)} />;
}

const scoring =
  (from: number, to: number) =>
  ({ keys: [, score], values: [count = 0] }: Group): number =>
    Number(score) >= from && Number(score) <= to ? count : 0;

const RISK_SERIES: Series[] = [
  { label: 'Score 50 and up', color: 'var(--bad)', amount: scoring(50, 100) },
  { label: '20 to 49', color: 'var(--chart-2)', amount: scoring(20, 49) },
  { label: 'Under 20', color: 'var(--chart-other)', amount: scoring(0, 19) },
];

export function ChangeRiskPicture(props: PictureProps): ReactNode {
  const commits = useGroups(props, {
    by: [
      { column: 'committed_at', bucket: 'period' },
      { column: 'score', bucket: 'tens' },
    ],
    measures: [{ take: 'count', column: 'commit' }],
    limit: 5000,
  });
  const caption = `Commits per ${commits.data?.period ?? 'week'}, by risk`;
  return (
    <Figure caption={caption} legend={RISK_SERIES} on={commits}>
      {(data) => (
        <Timeline
          label={caption}
          data={data}
          series={RISK_SERIES}
          unit="commit"
          onPick={(period, start) => props.onList(periodFocus('committed_at', period, start))}
        />
      )}
    </Figure>
  );
}

const CHURN_SERIES: Series[] = [
  { label: 'Added', color: 'var(--chart-3)', amount: ({ values: [added = 0] }) => added },
  { label: 'Deleted', color: 'var(--chart-4)', amount: ({ values: [, deleted = 0] }) => -deleted },
];

export function ChurnPicture(props: PictureProps): ReactNode {
  const lines = useGroups(props, {
    by: [{ column: 'week_start', bucket: 'period' }],
    measures: [
      { take: 'sum', column: 'added' },
      { take: 'sum', column: 'deleted' },
    ],
    limit: 5000,
  });
  const caption = `Lines added and deleted per ${lines.data?.period ?? 'week'}; an arrowhead marks a bar cut short`;
  return (
    <Figure caption={caption} legend={CHURN_SERIES} on={lines}>
      {(data) => (
        <Timeline
          label={caption}
          data={data}
          series={CHURN_SERIES}
          unit="line"
          cutsOutliers
          onPick={(period, start) => props.onList(periodFocus('week_start', period, start))}
        />
      )}
    </Figure>
  );
}
