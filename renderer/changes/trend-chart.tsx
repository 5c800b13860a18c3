import { dot, gridY, lineY, type PlotOptions, pointer, tip } from '@observablehq/plot';
import { type ReactNode, useCallback } from 'react';
import { type Measure, MEASURES } from '../../shared/describe-changes.ts';
import { signed } from '../../shared/describe-size.ts';
import { formatCount, shortCommit } from '../../shared/describe.ts';
import { engineNow } from '../store/index.ts';
import { Chart, formatWhen, type Size, type Tone } from '../ui/index.ts';
import type { Step, Trend } from './trend-steps.ts';

export function toneOfStep(step: number, measure: Measure): Tone {
  const sign = Math.sign(step) * MEASURES[measure].better;
  return sign > 0 ? 'good' : sign < 0 ? 'bad' : 'neutral';
}

function lineOf({ fromMs, first, last, steps }: Trend): ReturnType<typeof lineY> {
  const corners = [{ atMs: fromMs, value: first }, ...steps, { atMs: engineNow(), value: last }];
  return lineY(corners, { x: 'atMs', y: 'value', curve: 'step-after', stroke: 'var(--chart-1)' });
}

export function Sparkline({ label, trend }: { label: string; trend: Trend }): ReactNode {
  const options = useCallback(
    (): PlotOptions => ({ axis: null, margin: 2, marks: [lineOf(trend)] }),
    [trend],
  );
  return <Chart label={label} options={options} height={26} />;
}

function describeStep({ repo, commit, subject, at, step, value }: Step): string {
  return [
    `${signed(step)} to ${formatCount(value)}, ${formatWhen(at)}`,
    `${repo} ${shortCommit(commit)} ${subject.slice(0, 80)}`,
    'Click for the change',
  ].join('\n');
}

interface TrendChartProps {
  trend: Trend;
  measure: Measure;
  /** The commit that is open. */
  commit: string | undefined;
  onPick(step: Step): void;
}

export function TrendChart({ trend, measure, commit, onPick }: TrendChartProps): ReactNode {
  const options = useCallback(
    ({ width }: Size): PlotOptions => {
      const { steps, first } = trend;
      const spot = { x: 'atMs', y: 'value' };
      const [least, most] = steps.reduce(
        ([low, high], { value }) => [Math.min(low, value), Math.max(high, value)],
        [first, first] as [number, number],
      );
      const room = Math.ceil((most - least + 1) / 10);
      const ticks = Math.min(5, most - least + 1);
      return {
        marginLeft: 56,
        marginRight: 16,
        marginTop: 10,
        marginBottom: 34,
        x: { type: 'time', ticks: Math.floor(width / 110), tickSize: 3, label: null },
        y: {
          domain: [Math.max(0, least - room), most + room],
          ticks,
          tickFormat: formatCount,
          tickSize: 0,
          label: null,
        },
        marks: [
          gridY({ ticks, stroke: 'var(--border)', strokeOpacity: 1 }),
          lineOf(trend),
          dot(steps, { ...spot, r: 2.5, fill: ({ step }: Step) => `var(--${toneOfStep(step, measure)})` }),
          dot(
            steps.filter((step) => step.commit === commit),
            { ...spot, r: 7, stroke: 'var(--accent)', strokeWidth: 2 },
          ),
          tip(steps, pointer({ ...spot, title: describeStep, lineWidth: 40, lineHeight: 1.4 })),
        ],
      };
    },
    [trend, measure, commit],
  );
  const label = `${MEASURES[measure].title} over time, from ${formatCount(trend.first)} to ${formatCount(trend.last)}`;
  return <Chart<Step> label={label} options={options} onPick={onPick} />;
}
