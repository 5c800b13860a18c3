import { EqualNot, RefreshCw } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Edge, MemberGraph } from '../../shared/contract/impact.ts';
import { navigate } from '../store/index.ts';
import { useSize } from '../ui/index.ts';
import styles from './dependencies.module.css';
import { NODE, type Point, layOut, tellingEdges } from './lay-out.ts';
import { type Route, routeEdge } from './route-edge.ts';

interface ArrowProps extends Pick<Edge, 'skewed' | 'development'> {
  route: Route;
  look?: 'lit' | 'dim';
}

function Arrow({ route: { path, head, mark }, skewed, development, look }: ArrowProps): ReactNode {
  return (
    <g className={styles.edge} data-look={look} data-skewed={skewed} data-development={development}>
      <path d={path} />
      <polygon points={head} />
      {skewed && <circle cx={mark.x} cy={mark.y} r={8} />}
      {skewed && <EqualNot x={mark.x - 6} y={mark.y - 6} size={12} />}
    </g>
  );
}

const SAMPLE: Route = { path: 'M0,9H40', head: '44,9 38,5.5 38,12.5', mark: { x: 19, y: 9 } };

export function GraphLegend(): ReactNode {
  const sample = (skewed: boolean, development: boolean): ReactNode => (
    <svg width={44} height={18} aria-hidden>
      <Arrow route={SAMPLE} skewed={skewed} development={development} />
    </svg>
  );
  return (
    <ul className={styles.legend}>
      <li>{sample(false, false)} requires</li>
      <li>{sample(false, true)} for development only</li>
      <li>{sample(true, false)} another version than the one mirrored</li>
      <li>
        <RefreshCw aria-hidden /> in a cycle
      </li>
    </ul>
  );
}

interface GraphPictureProps {
  graph: MemberGraph;
  selected: string | undefined;
  showsAll: boolean;
}

/** All the edges of the member that is selected or pointed at are drawn, whichever others are. */
export function GraphPicture({ graph, selected, showsAll }: GraphPictureProps): ReactNode {
  const [measure, { width }] = useSize();
  const [pointed, setPointed] = useState<string>();
  const { height, stages, centres } = useMemo(() => layOut(graph, width), [graph, width]);
  const routes = useMemo(() => {
    const all = [...centres.values()];
    const centreOf = (repo: string): Point => centres.get(repo) as Point;
    return new Map(
      graph.edges.map((edge) => [edge, routeEdge(centreOf(edge.from), centreOf(edge.to), all, width)]),
    );
  }, [graph, centres, width]);
  const drawn = useMemo(() => (showsAll ? graph.edges : tellingEdges(graph)), [graph, showsAll]);
  const focus = pointed ?? selected;
  const lit = new Set(graph.edges.filter(({ from, to }) => from === focus || to === focus));
  const near = new Set([...lit].flatMap(({ from, to }) => [from, to]));
  const skewed = new Set(graph.edges.flatMap((edge) => (edge.skewed ? edge.from : [])));
  const placed = new Map(graph.members.map((member) => [member.repo, member]));
  return (
    <div
      ref={measure}
      className={styles.picture}
      style={{ height }}
      role="group"
      aria-label="Members in build order"
    >
      {stages.map(({ stage, ...band }) => (
        <div key={stage} className={styles.stage} style={band} aria-hidden>
          Stage {stage}
        </div>
      ))}
      <svg width={width} height={height} aria-hidden>
        {[...drawn.filter((edge) => !lit.has(edge)), ...lit].map((edge) => (
          <Arrow
            key={`${edge.from}\0${edge.to}`}
            {...edge}
            route={routes.get(edge) as Route}
            look={lit.has(edge) ? 'lit' : lit.size > 0 ? 'dim' : undefined}
          />
        ))}
      </svg>
      {Array.from(centres, ([repo, { x, y }]) => {
        const { stage, cycle = [] } = placed.get(repo) ?? {};
        const remarks = [cycle.length > 0 && 'in a cycle', skewed.has(repo) && 'requires another version'];
        const label = [repo, `stage ${stage}`, ...remarks].filter(Boolean).join(', ');
        return (
          <button
            key={repo}
            type="button"
            className={styles.node}
            style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
            title={label}
            aria-label={label}
            aria-pressed={repo === selected}
            data-look={lit.size > 0 ? (near.has(repo) ? 'lit' : 'dim') : undefined}
            onClick={() => navigate({ pane: 'dependencies', repo: repo === selected ? undefined : repo })}
            // Not on entering, which a scroll also does to a pointer at rest: each time, all members are drawn again.
            onPointerMove={() => setPointed(repo)}
            onPointerLeave={() => setPointed(undefined)}
          >
            <span className="truncate">{repo}</span>
            {cycle.length > 0 && <RefreshCw aria-hidden className="muted" />}
            {skewed.has(repo) && <EqualNot aria-hidden className="toned" data-tone="warn" />}
          </button>
        );
      })}
    </div>
  );
}
