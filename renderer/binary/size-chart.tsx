import { dot, gridY, lineY, pointerX, rectX, ruleX, tip, type PlotOptions } from '@observablehq/plot';
import { type ReactNode, useCallback } from 'react';
import type { Build } from '../../shared/contract/binaries.ts';
import { describeGrowth, formatSize } from '../../shared/describe-size.ts';
import { formatCount, plural, shortCommit } from '../../shared/describe.ts';
import { Chart, Legend, type Size, formatTime } from '../ui/index.ts';
import styles from './binary.module.css';

const LINE = 'var(--chart-1)';
const GREW = 'var(--chart-2)';
const SHRANK = 'var(--chart-3)';
const TICK_WIDTH = 90;
/** Closer than this, dots would hide the line. */
const LEAST_DOT_GAP = 7;

interface Props {
  /** Newest first. */
  builds: Build[];
  build: Build;
  against: Build | undefined;
  onPick(build: Build): void;
}

const growthOf = ({ fileBytes, previous }: Build): number => fileBytes - (previous?.fileBytes ?? fileBytes);

export function SizeChart({ builds, build, against, onPick }: Props): ReactNode {
  const [commit, commitBefore] = [build.commit, against?.commit];
  const options = useCallback(
    (size: Size) => plotSizes(builds, [commit, commitBefore ?? commit], size),
    [builds, commit, commitBefore],
  );
  if (builds.every(({ isSuperseded }) => isSuperseded)) return null;
  const label = `Size of ${build.name} by commit, over ${plural(builds.length, 'build')}`;
  return (
    <div className={styles.chart}>
      <div className="inline">
        <strong className="truncate">{label}</strong>
        <span className="muted truncate spacer">Click a step to see what changed</span>
        <Legend
          items={[
            { label: 'Grew', color: GREW },
            { label: 'Shrank', color: SHRANK },
          ]}
        />
      </div>
      <Chart<Build> label={label} options={options} onPick={onPick} />
    </div>
  );
}

function plotSizes(newestFirst: Build[], chosen: string[], { width }: Size): PlotOptions {
  const builds = newestFirst.filter(({ isSuperseded }) => !isSuperseded).reverse();
  const places = new Map(builds.map(({ commit }, place) => [commit, place]));
  const x = ({ commit }: Build): number => places.get(commit) ?? 0;
  const point = { x, y: (build: Build) => build.fileBytes };
  const marked = chosen.flatMap((commit) => places.get(commit) ?? []);
  const every = Math.ceil(builds.length / Math.max(1, Math.floor(width / TICK_WIDTH)));
  const sizes = builds.map(({ fileBytes }) => fileBytes);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  // A few bytes must not look like a cliff, and the axis has only three figures.
  const margin = Math.max(0.1 * (most - least), 0.02 * most - (most - least) / 2);
  const steps = builds.filter((build) => growthOf(build) !== 0);
  return {
    marginLeft: 60,
    marginRight: 24,
    marginTop: 8,
    marginBottom: 22,
    x: {
      domain: [-0.5, builds.length - 0.5],
      ticks: [...builds.keys()].filter((place) => (builds.length - 1 - place) % every === 0),
      tickFormat: (place: number) => shortCommit(builds[place]?.commit ?? ''),
      tickSize: 3,
      label: null,
    },
    y: {
      domain: [Math.max(0, least - margin), most + margin],
      ticks: 3,
      tickFormat: formatSize,
      tickSize: 0,
      label: null,
    },
    marks: [
      rectX(marked.slice(0, 1), {
        x1: Math.min(...marked),
        x2: Math.max(...marked),
        insetLeft: -10,
        insetRight: -10,
        fill: 'var(--surface-selected)',
      }),
      gridY({ ticks: 3, stroke: 'var(--border)', strokeOpacity: 1 }),
      lineY(builds, { ...point, curve: 'step-after', stroke: LINE, strokeWidth: 1.5 }),
      ruleX(steps, {
        x,
        y1: (build: Build) => build.previous?.fileBytes,
        y2: point.y,
        stroke: (build: Build) => (growthOf(build) > 0 ? GREW : SHRANK),
        strokeWidth: 3,
      }),
      dot(width / builds.length < LEAST_DOT_GAP ? [] : builds, { ...point, r: 2, fill: LINE }),
      dot(
        builds.filter(({ commit }) => chosen.includes(commit)),
        { ...point, r: 4.5, fill: 'var(--surface)', stroke: 'var(--accent)', strokeWidth: 2 },
      ),
      tip(
        builds,
        pointerX({ ...point, maxRadius: width, title: describeBuild, lineWidth: 44, lineHeight: 1.4 }),
      ),
    ],
  };
}

function describeBuild({ commit, subject, committedAt, fileBytes, previous }: Build): string {
  const step = previous === null ? '' : `, ${describeGrowth(previous.fileBytes, fileBytes)}`;
  return [
    `${shortCommit(commit)} ${subject}`,
    `${formatCount(fileBytes)} bytes${step}`,
    formatTime(committedAt),
  ].join('\n');
}
