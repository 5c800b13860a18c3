import type { ReactNode } from 'react';
import type { Result } from '../../shared/contract.ts';
import type { BuildPart } from '../../shared/contract/binaries.ts';
import type { BinaryView } from '../../shared/contract/binary-facts.ts';
import { formatSize, signed } from '../../shared/describe-size.ts';
import { Figure } from '../lenses/pictures/figure.tsx';
import { type Tile, Treemap } from '../lenses/pictures/treemap.tsx';
import type { Loaded } from '../store/index.ts';
import { CHART_COLORS } from '../ui/index.ts';
import styles from './binary.module.css';
import { copiesHeader, deltaOf, describeCopies } from './part-columns.tsx';
import { splitName } from './split-name.ts';

const MAX_PARTS = 40;
const TIP_CHARS = 300;

const tint = (color: string | undefined, percent = 38): string =>
  `color-mix(in srgb, ${color} ${percent}%, var(--surface))`;
const [GREW, SHRANK] = [tint('var(--chart-2)', 50), tint('var(--chart-3)', 50)];

interface Props {
  on: Loaded<Result<'binaries.parts'>>;
  by: BinaryView;
  onPick(part: BuildPart, piece?: string): void;
}

/** What tells a tile from its neighbours: a generic's own name, or a copy's type arguments. */
function labelOf(name: string, by: BinaryView): string {
  const own = by === 'generic' || by === 'symbol' ? splitName(name).own : name;
  const types = by === 'symbol' ? /^\w+(?:::)?[<[](.+)[>\]]$/.exec(own)?.[1] : undefined;
  return types?.replaceAll(/\w+::/g, '') ?? own.replace(/^\[section (.*)\]$/, '$1');
}

const tipOf = (name: string, ...lines: (string | false)[]): string =>
  [name.slice(0, TIP_CHARS).replaceAll('\n', ' '), ...lines.filter(Boolean)].join('\n');

function tilesOf(parts: BuildPart[], { by, onPick }: Props): Tile[] {
  return parts.flatMap((part, rank): Tile[] => {
    const label = labelOf(part.name, by);
    const copies = describeCopies(part) !== '' && `${copiesHeader(by)}: ${describeCopies(part)}`;
    const whole = { id: part.name, group: null, label, onPick: () => onPick(part) };
    if (part.before !== null) {
      const delta = deltaOf(part);
      const tip = tipOf(part.name, signed(delta, formatSize), copies);
      return [{ ...whole, area: Math.abs(delta), color: delta > 0 ? GREW : SHRANK, tip }];
    }
    const isUnclaimed = part.copies === 0 && by !== 'section';
    const hue = isUnclaimed
      ? 'var(--chart-other)'
      : CHART_COLORS[by === 'crate' ? rank % CHART_COLORS.length : 0];
    const tile = {
      ...whole,
      area: part.bytes,
      color: tint(hue),
      tip: tipOf(part.name, formatSize(part.bytes), copies),
    };
    if (part.inside.length < 2) return [tile];
    const pieces = part.inside.map((piece) => ({
      ...tile,
      id: `${part.name} ${piece.name}`,
      group: label,
      label: labelOf(piece.name, by === 'crate' ? 'generic' : 'symbol'),
      area: piece.bytes,
      tip: tipOf(piece.name, formatSize(piece.bytes)),
      onPick: () => onPick(part, piece.name),
    }));
    const rest = part.bytes - pieces.reduce((sum, { area }) => sum + area, 0);
    return rest === 0
      ? pieces
      : [...pieces, { ...tile, group: label, label: 'the rest', area: rest, color: tint(hue, 22) }];
  });
}

export function PartsTreemap(props: Props): ReactNode {
  const { on } = props;
  const isCompared = on.data !== undefined && on.data.bytesBefore !== null;
  const which = (on.data?.total ?? 0) > MAX_PARTS ? `The ${MAX_PARTS} largest: area` : 'Area';
  const caption = `${which} is ${isCompared ? 'the change' : 'bytes'}`;
  const legend = [
    { label: 'Grew', color: GREW },
    { label: 'Shrank', color: SHRANK },
  ];
  // The table says why there is nothing to draw.
  if (on.error !== null || on.data?.total === 0) return null;
  return (
    <div className={styles.treemap}>
      <Figure caption={caption} legend={isCompared ? legend : undefined} on={on}>
        {(answer, size) => (
          <Treemap label={caption} tiles={tilesOf(answer.parts.slice(0, MAX_PARTS), props)} size={size} />
        )}
      </Figure>
    </div>
  );
}
