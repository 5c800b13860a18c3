import { hierarchy, treemap } from 'd3-hierarchy';
import type { ReactNode } from 'react';
import { distinctKeys, type Size } from '../../ui/index.ts';
import styles from './pictures.module.css';

export interface Tile {
  /** What it stands for, among the picture's tiles. */
  id: string;
  /** Tiles of one group lie together, under its name. */
  group: string | null;
  label: string;
  area: number;
  color: string | undefined;
  tip: string;
  onPick(): void;
}

interface Branch {
  label: string;
  tile?: Tile;
  children?: Branch[];
}

const GROUP_LABEL_HEIGHT = 17;

type Box = Record<'x0' | 'x1' | 'y0' | 'y1', number>;
const fits = ({ x0, x1, y0, y1 }: Box, width: number, height: number): boolean =>
  x1 - x0 >= width && y1 - y0 >= height;
const hasGroupLabel = (group: Box & { data: Branch }): boolean =>
  group.data.tile === undefined && fits(group, 44, 2.2 * GROUP_LABEL_HEIGHT);
const boxStyle = ({ x0, x1, y0, y1 }: Box): object => ({
  left: x0,
  top: y0,
  width: x1 - x0,
  height: y1 - y0,
});

/** Where it has the height, it breaks after a folder, so that the name at its end is not cut off. */
function TileLabel({ label, wraps }: { label: string; wraps: boolean }): ReactNode {
  return (
    <p>
      {(wraps ? label.split(/(?<=\/)(?!…)/) : [label]).map((part, index) => (
        <span key={index} className="truncate">
          {part}
        </span>
      ))}
    </p>
  );
}

export function Treemap({ label, tiles, size }: { label: string; tiles: Tile[]; size: Size }): ReactNode {
  const groups = [...Map.groupBy(tiles, ({ group }) => group)].flatMap(([group, ofGroup]): Branch[] => {
    const children = ofGroup.map((tile) => ({ label: tile.label, tile }));
    return group === null ? children : [{ label: group, children }];
  });
  const gap = groups.some(({ tile }) => tile) ? 2 : 5;
  const tree = hierarchy<Branch>({ label, children: groups })
    .sum(({ tile }) => (tile === undefined ? 0 : Math.max(1, tile.area)))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const root = treemap<Branch>()
    .size([size.width, size.height])
    .round(true)
    .paddingInner((node) => (node.depth === 0 ? gap : 1))
    .paddingTop((node) => (node.depth === 1 && hasGroupLabel(node) ? GROUP_LABEL_HEIGHT : 0))(tree);
  const keyOf = distinctKeys();
  return (
    <div className={styles.treemap} role="img" aria-label={label}>
      {root.children?.filter(hasGroupLabel).map((node) => (
        <p
          key={node.data.label}
          className="truncate"
          style={{ ...boxStyle(node), height: GROUP_LABEL_HEIGHT }}
        >
          {node.data.label}
        </p>
      ))}
      {root.leaves().map(
        ({ data: { tile, label: name }, ...box }) =>
          tile && (
            <div
              key={keyOf(tile.id)}
              style={{ ...boxStyle(box), background: tile.color }}
              data-tip={tile.tip}
              onClick={tile.onPick}
            >
              {fits(box, Math.min(50, 8 + 5.5 * name.length), 18) && (
                <TileLabel label={name} wraps={fits(box, 0, 16 * name.split('/').length)} />
              )}
            </div>
          ),
      )}
    </div>
  );
}
