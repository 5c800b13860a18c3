import type { ReactNode } from 'react';
import type { Row } from '../../../shared/contract/lenses.ts';
import { plural } from '../../../shared/describe.ts';
import type { Size } from '../../ui/index.ts';
import { openImport } from '../open-import.ts';
import { shortNames } from '../short-names.ts';
import { shorten } from '../wording.ts';
import { Figure } from './figure.tsx';
import { type PictureProps, useTopRows } from './picture-data.ts';
import styles from './pictures.module.css';

const MAX_CYCLES = 36;
const CARD_HEIGHT = 190;
const GAP = 10;
const CARD_WIDTH = 230;
const HEADING_HEIGHT = 34;
const LEAST_STEP = 24;
const DOT_X = 40;

/** The files of a cycle from the top down, each importing the next, and an arrow from the last back to the first. */
function Cycle({ row, size }: { row: Row; size: Size }): ReactNode {
  const repo = String(row.repo);
  const cycle = [...new Set(row.cycle as string[])];
  const nameOf = shortNames(cycle);
  const room = size.height - HEADING_HEIGHT - 8;
  const fitting = Math.max(2, Math.floor(room / LEAST_STEP));
  const stops = cycle.length > fitting ? [...cycle.slice(0, fitting - 1), null] : cycle;
  const step = Math.min(48, room / stops.length);
  const yOf = (index: number): number =>
    HEADING_HEIGHT + (room - step * (stops.length - 1)) / 2 + step * index;
  const [top, bottom] = [yOf(0), yOf(stops.length - 1)];
  const heading = `${repo} · ${plural((row.paths as string[]).length, 'file')} tangled`;
  const letters = Math.floor((size.width - DOT_X - 20) / 6.2);
  return (
    <svg className={styles.graph} {...size} role="img" aria-label={`${heading}: ${cycle.join(', ')}`}>
      <rect className={styles.card} x={0.5} y={0.5} width={size.width - 1} height={size.height - 1} rx={8} />
      <text className={styles.heading} x={12} y={21}>
        {shorten(heading, letters + 4)}
      </text>
      <path
        className={styles.arrow}
        d={`M${DOT_X - 7},${bottom}h-7q-10,0 -10,-10V${top + 10}q0,-10 10,-10h7m-4,-3.5l4,3.5l-4,3.5`}
      />
      {stops.map((path, index) => (
        <g key={path ?? ''} transform={`translate(${DOT_X},${yOf(index)})`}>
          {index < stops.length - 1 && (
            <path className={styles.arrow} d={`M0,7V${step - 7}m-3.5,-4l3.5,4l3.5,-4`} />
          )}
          {path === null ? (
            <text x={12} y={4}>
              {plural(cycle.length - index, 'more file')}
            </text>
          ) : (
            <g
              className={styles.node}
              data-tip={`${path}\nimports ${cycle[(index + 1) % cycle.length]}\nClick to open that import`}
              onClick={() => openImport(repo, path)}
            >
              <circle r={4.5} fill="var(--chart-1)" />
              <text x={12} y={4}>
                {shorten(nameOf(path), letters)}
              </text>
            </g>
          )}
        </g>
      ))}
    </svg>
  );
}

export function CyclesPicture(props: PictureProps): ReactNode {
  return (
    <Figure
      caption="A shortest cycle of each of the largest tangles: an arrow is an import"
      on={useTopRows(props, MAX_CYCLES)}
    >
      {({ rows }, { width, height }) => {
        const count = Math.max(1, Math.floor(width / CARD_WIDTH));
        const tiers = Math.max(1, Math.min(Math.floor(height / CARD_HEIGHT), Math.ceil(rows.length / count)));
        const size = {
          width: Math.floor((width + GAP) / count) - GAP,
          height: Math.floor((height + GAP) / tiers) - GAP,
        };
        return (
          <div className={styles.cards}>
            {rows.slice(0, count * tiers).map((row) => (
              <Cycle key={JSON.stringify([row.repo, row.cycle])} row={row} size={size} />
            ))}
          </div>
        );
      }}
    </Figure>
  );
}
