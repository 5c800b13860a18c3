import { axisY, dot, gridY, pointerX, rectY, ruleY, text, tip, type PlotOptions } from '@observablehq/plot';
import { useCallback, type ReactNode } from 'react';
import type { Lag } from '../../shared/contract/past.ts';
import { plural } from '../../shared/describe.ts';
import { DAY_MS, formatDuration, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/time.ts';
import { ticksOf } from '../timeline/time-view.ts';
import { Chart, formatTime, Legend, type Size } from '../ui/index.ts';

type Bar = Lag['buckets'][number];

const P50 = 'var(--chart-1)';
const P95 = 'color-mix(in srgb, var(--chart-1) 55%, var(--surface))';
const WORST = 'color-mix(in srgb, var(--chart-1) 25%, var(--surface))';

/** A quick fold and an hour's outage lie orders apart, so the axis is logarithmic, with round lengths. */
const LEVELS_MS = [
  10,
  100,
  SECOND_MS,
  10 * SECOND_MS,
  MINUTE_MS,
  10 * MINUTE_MS,
  HOUR_MS,
  6 * HOUR_MS,
  DAY_MS,
  7 * DAY_MS,
];

export function LagLegend(): ReactNode {
  const items = { Median: P50, '95th percentile': P95, Worst: WORST, 'Over target': 'var(--bad)' };
  return <Legend items={Object.entries(items).map(([label, color]) => ({ label, color }))} />;
}

export function LagChart({ lag, onPick }: { lag: Lag; onPick(at: string): void }): ReactNode {
  const options = useCallback((size: Size) => plotLag(lag, size), [lag]);
  const label = `Lag over time, against a target of ${formatDuration(lag.targetMs)}`;
  return <Chart<Bar> label={label} options={options} height={240} onPick={(bar) => onPick(bar.worstAt)} />;
}

function plotLag({ from, to, targetMs, bucketMs, buckets, overall }: Lag, { width }: Size): PlotOptions {
  const [fromMs, toMs] = [
    Math.floor(Date.parse(from) / bucketMs) * bucketMs,
    Math.floor(Date.parse(to) / bucketMs + 1) * bucketMs,
  ];
  const topMs = 2 * Math.max(targetMs, overall?.worstMs ?? 0, SECOND_MS);
  const leastMs = Math.min(targetMs, ...buckets.map((bar) => bar.p50Ms));
  const floorMs = LEVELS_MS.findLast((ms) => ms <= leastMs / 2) ?? 10;
  const levels = LEVELS_MS.filter((ms) => ms >= floorMs && ms <= topMs);
  const ticks = new Map(ticksOf(fromMs, toMs, width / 110).map(({ atMs, label }) => [atMs, label]));
  const height = (figure: 'p50Ms' | 'p95Ms' | 'worstMs') => (bar: Bar) =>
    Math.max(bar[figure], 1.3 * floorMs);
  const stretch = {
    x1: (bar: Bar) => Date.parse(bar.at),
    x2: (bar: Bar) => Date.parse(bar.at) + bucketMs,
    y1: floorMs,
    insetLeft: 1,
    insetRight: 1,
  };
  const peak = { x: (bar: Bar) => Date.parse(bar.at) + bucketMs / 2, y: height('worstMs') };
  return {
    marginLeft: 52,
    marginRight: 14,
    marginTop: 12,
    marginBottom: 24,
    x: {
      type: 'linear',
      domain: [fromMs, toMs],
      ticks: [...ticks.keys()],
      tickFormat: (ms: number) => ticks.get(ms),
      tickSize: 3,
      label: null,
    },
    y: { type: 'log', domain: [floorMs, topMs], label: null },
    marks: [
      gridY(levels, { stroke: 'var(--border)', strokeOpacity: 1 }),
      axisY(levels, { text: formatDuration, tickSize: 0 }),
      rectY(buckets, { ...stretch, y2: height('worstMs'), fill: WORST }),
      rectY(buckets, { ...stretch, y2: height('p95Ms'), fill: P95 }),
      rectY(buckets, { ...stretch, y2: height('p50Ms'), fill: P50 }),
      ruleY([floorMs], { stroke: 'var(--border-strong)' }),
      ruleY([targetMs], { stroke: 'var(--bad)', strokeDasharray: '4 3' }),
      text([targetMs], {
        y: (ms: number) => ms,
        text: (ms: number) => `Target ${formatDuration(ms)}`,
        frameAnchor: 'left',
        dx: 4,
        dy: -8,
        fill: 'var(--bad)',
        stroke: 'var(--surface)',
      }),
      dot(
        buckets.filter((bar) => bar.overTarget > 0),
        { ...peak, r: 3, fill: 'var(--bad)' },
      ),
      tip(buckets, pointerX({ ...peak, title: describeBar, lineWidth: 40, lineHeight: 1.4 })),
    ],
  };
}

function describeBar({ at, episodes, overTarget, p50Ms, p95Ms, worstMs }: Bar): string {
  return [
    `From ${formatTime(at)}: ${plural(episodes, 'push', 'pushes')}, ${overTarget} over target`,
    `Median ${formatDuration(p50Ms)}, 95th ${formatDuration(p95Ms)}, worst ${formatDuration(worstMs)}`,
    'Click for the ledger at the worst of it',
  ].join('\n');
}
