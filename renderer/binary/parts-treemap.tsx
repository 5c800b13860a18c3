import type { ReactNode } from 'react';
import type { Result } from '../../shared/contract.ts';
import type { BuildPart } from '../../shared/contract/binaries.ts';
import type { BinaryView } from '../../shared/contract/binary-facts.ts';
import { formatSize, signed } from '../../shared/describe-size.ts';
import { plural } from '../../shared/describe.ts';
import { Figure } from '../lenses/pictures/figure.tsx';
import { type Tile, Treemap } from '../lenses/pictures/treemap.tsx';
import type { Loaded } from '../store/index.ts';
import { CHART_COLORS } from '../ui/index.ts';
import styles from './binary.module.css';
import { deltaOf, describeCopies } from './part-columns.tsx';

const MAX_PARTS = 150;
const TIP_CHARS = 300;

const tint = (color: string | undefined, percent = 38): string =>
  `color-mix(in srgb, ${color} ${percent}%, var(--surface))`;
const [GREW, SHRANK] = [tint('var(--chart-2)', 50), tint('var(--chart-3)', 50)];
const NO_SYMBOL = tint('var(--chart-other)');

interface Props {
  on: Loaded<Result<'binaries.parts'>>;
  by: BinaryView;
  /** The crate that is open, which labels need not repeat. */
  within: string | undefined;
  onPick(part: BuildPart, piece?: string): void;
}

function withoutScope(name: string, scope: string | undefined): string {
  const rest = scope !== undefined && name.startsWith(scope) ? name.slice(scope.length) : '';
  return /^(::|[.<[])/.test(rest) ? rest.replace(/^(::|\.)/, '') : name;
}

const tipOf = (name: string, ...lines: (string | false)[]): string =>
  [name.slice(0, TIP_CHARS).replaceAll('\n', ' '), ...lines.filter(Boolean)].join('\n');

function tilesOf({ parts, total, bytes }: Result<'binaries.parts'>, { by, within, onPick }: Props): Tile[] {
  const shown = parts.slice(0, MAX_PARTS);
  const tiles = shown.flatMap((part, rank): Tile[] => {
    const label = withoutScope(part.name, within);
    const copies =
      describeCopies(part) !== '' && `${by === 'crate' ? 'Symbols' : 'Copies'}: ${describeCopies(part)}`;
    const whole = { group: '', label, onPick: () => onPick(part) };
    if (part.before !== null) {
      const delta = deltaOf(part);
      const tip = tipOf(part.name, signed(delta, formatSize), copies);
      return [{ ...whole, area: Math.abs(delta), color: delta > 0 ? GREW : SHRANK, tip }];
    }
    const hue =
      part.copies === 0 && by !== 'section' ? 'var(--chart-other)' : CHART_COLORS[rank % CHART_COLORS.length];
    const tile = {
      ...whole,
      area: part.bytes,
      color: tint(hue),
      tip: tipOf(part.name, formatSize(part.bytes), copies),
    };
    if (part.inside.length < 2) return [tile];
    const pieces = part.inside.map((piece) => ({
      ...tile,
      group: label,
      label: withoutScope(piece.name, part.name),
      area: piece.bytes,
      tip: tipOf(piece.name, formatSize(piece.bytes)),
      onPick: () => onPick(part, piece.name),
    }));
    const rest = part.bytes - pieces.reduce((sum, { area }) => sum + area, 0);
    return rest === 0
      ? pieces
      : [...pieces, { ...tile, group: label, label: 'the rest', area: rest, color: tint(hue, 22) }];
  });
  if (total === shown.length || shown[0]?.before !== null) return tiles;
  const area = bytes - shown.reduce((sum, part) => sum + part.bytes, 0);
  const label = plural(total - shown.length, 'smaller one');
  return [
    ...tiles,
    {
      group: '',
      label,
      area,
      color: NO_SYMBOL,
      tip: tipOf(label, formatSize(area)),
      onPick: () => undefined,
    },
  ];
}

export function PartsTreemap(props: Props): ReactNode {
  const { on } = props;
  const isCompared = on.data !== undefined && on.data.bytesBefore !== null;
  const caption = isCompared ? 'Area is the change in bytes' : 'Area is bytes';
  const legend = [
    { label: 'Grew', color: GREW },
    { label: 'Shrank', color: SHRANK },
  ];
  // The table says why there is nothing to draw.
  if (on.error !== null || on.data?.total === 0) return null;
  return (
    <div className={styles.treemap}>
      <Figure caption={caption} legend={isCompared ? legend : undefined} on={on}>
        {(answer, size) => <Treemap label={caption} tiles={tilesOf(answer, props)} size={size} />}
      </Figure>
    </div>
  );
}
