import type { ReactNode } from 'react';
import type { Row } from '../../../shared/contract/lenses.ts';
import { plural } from '../../../shared/describe.ts';
import { navigate } from '../../store/index.ts';
import { CHART_COLORS, type Size, splitPath } from '../../ui/index.ts';
import { shortNamesByMember } from '../short-names.ts';
import { shorten } from '../wording.ts';
import { type FileNode, clusterPairs } from './clusters.ts';
import { Figure } from './figure.tsx';
import { type PictureProps, useTopRows } from './picture-data.ts';
import styles from './pictures.module.css';

const MAX_PAIRS = 120;
const NODE_GAP = 36;
const LABEL_HEIGHT = 96;
const MARGIN_LEFT = 90;
const LABEL_LETTERS = 19;
const MARGIN_RIGHT = 16;

/** The file's name, and under it as much of its folder as tells it apart. */
function NodeLabel({ shortName }: { shortName: string }): ReactNode {
  const { folder, name } = splitPath(shortName);
  return (
    <text transform="translate(-3,13) rotate(-40)" textAnchor="end">
      <tspan className={styles.name}>{shorten(name, LABEL_LETTERS)}</tspan>
      <tspan x={0} dy={11}>
        {shorten(folder.slice(0, -1), LABEL_LETTERS)}
      </tspan>
    </text>
  );
}

function Arcs({ rows, size }: { rows: Row[]; size: Size }): ReactNode {
  const span = size.width - MARGIN_LEFT - MARGIN_RIGHT;
  const { nodes, links } = clusterPairs(rows, Math.floor(span / NODE_GAP));
  const step = Math.min(120, span / Math.max(1, nodes.length - 1));
  const left = MARGIN_LEFT + (span - step * (nodes.length - 1)) / 2;
  const xOf = (node: FileNode): number => left + step * nodes.indexOf(node);
  const colorOf = ({ cluster }: FileNode): string | undefined => CHART_COLORS[cluster % CHART_COLORS.length];
  const nameOf = shortNamesByMember(nodes);
  const base = size.height - LABEL_HEIGHT;
  const widest = Math.max(...links.map(({ a, b }) => Math.abs(xOf(a) - xOf(b))));
  return (
    <svg
      className={styles.graph}
      {...size}
      role="img"
      aria-label="Files that change together, joined by arcs"
    >
      {[...Map.groupBy(nodes, ({ repo }) => repo)].map(([repo, ofMember]) => {
        const [from, to] = [Math.min(...ofMember.map(xOf)) - 8, Math.max(...ofMember.map(xOf)) + 8];
        return (
          <g key={repo}>
            <text x={from} y={10}>
              {shorten(repo, Math.floor((to - from + step - 16) / 6.2))}
            </text>
            <path d={`M${from},15.5H${to}`} stroke="var(--border-strong)" />
          </g>
        );
      })}
      {links.map(({ a, b, row }, index) => {
        const [from, to] = [Math.min(xOf(a), xOf(b)), Math.max(xOf(a), xOf(b))];
        const rise = Math.min(1.2 * (to - from), (base - 24) * Math.sqrt((to - from) / widest));
        return (
          <path
            key={index}
            className={styles.arc}
            d={`M${from},${base}A${(to - from) / 2},${rise} 0 0 1 ${to},${base}`}
            stroke={colorOf(a)}
            strokeWidth={1 + 3.5 * (Number(row.degree) / 100) ** 2}
            data-tip={`${a.path} and ${b.path}\n${a.repo} · ${plural(Number(row.shared), 'shared commit')}, degree ${String(row.degree)}`}
          />
        );
      })}
      {nodes.map((node) => (
        <g
          key={`${node.repo}/${node.path}`}
          className={styles.node}
          transform={`translate(${xOf(node)},${base})`}
          data-tip={`${node.path}\n${node.repo}`}
          onClick={() => navigate({ pane: 'coderoom', repo: node.repo, path: node.path })}
        >
          <circle r={4.5} fill={colorOf(node)} />
          <NodeLabel shortName={nameOf(node)} />
        </g>
      ))}
    </svg>
  );
}

export function CouplingPicture(props: PictureProps): ReactNode {
  return (
    <Figure
      caption="The strongest pairs: a colour is a cluster, a thicker arc a higher degree"
      on={useTopRows(props, MAX_PAIRS)}
    >
      {({ rows }, size) => <Arcs rows={rows} size={size} />}
    </Figure>
  );
}
