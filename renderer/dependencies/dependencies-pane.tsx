import { Network } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MemberGraph } from '../../shared/contract/impact.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import { useRawVersion } from '../coderoom/raw-version.ts';
import { usePlace, useRequest } from '../store/index.ts';
import {
  Await,
  Callout,
  EmptyState,
  Link,
  Pane,
  PaneHeader,
  Scroll,
  Section,
  Segmented,
} from '../ui/index.ts';
import styles from './dependencies.module.css';
import { GraphLegend, GraphPicture } from './graph-picture.tsx';
import { MemberPanel } from './member-panel.tsx';
import { RequirementList } from './requirement-list.tsx';
import { useDoubts } from './use-doubts.ts';

const EDGES = [
  { value: 'order' as const, label: 'Order and skew' },
  { value: 'all' as const, label: 'All edges' },
];

function summaryOf({ edges }: MemberGraph): string {
  const skewed = edges.filter((edge) => edge.skewed).length;
  return `Which member requires which, in build order · ${plural(edges.length, 'edge')}${skewed > 0 ? `, ${formatCount(skewed)} skewed` : ''}`;
}

function Skewed({ graph }: { graph: MemberGraph }): ReactNode {
  const skewed = graph.edges.filter((edge) => edge.skewed);
  if (skewed.length === 0) return null;
  return (
    <Section title="Require another version than the one mirrored">
      <ul className={styles.skewed}>
        {skewed.map(({ from, to, requirements }) => (
          <li key={`${from}\0${to}`}>
            <span className="truncate">
              <strong>{from}</strong> requires <strong>{to}</strong>
            </span>
            <RequirementList
              repo={from}
              requirements={requirements.filter(({ otherVersion }) => otherVersion)}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Unlinked({ graph: { members, edges } }: { graph: MemberGraph }): ReactNode {
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const alone = members.filter(({ repo }) => !linked.has(repo));
  if (alone.length === 0) return null;
  return (
    <Section title="No edge was found for">
      <ul className={styles.unlinked}>
        {alone.map(({ repo }) => (
          <li key={repo}>
            <Link to={{ pane: 'dependencies', repo }}>{repo}</Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function DependenciesPane(): ReactNode {
  const { repo } = usePlace();
  const [shown, setShown] = useState<'order' | 'all'>('order');
  const loaded = useRequest('impact.graph', {}, { version: useRawVersion(), gapMs: 2000 });
  const { data } = loaded;
  const doubts = useDoubts(data?.gaps ?? []);
  const member = data?.members.find((each) => each.repo === repo);
  return (
    <Pane panel={data && member && <MemberPanel graph={data} member={member} />}>
      <PaneHeader title="Dependencies" summary={data && summaryOf(data)}>
        <Segmented label="Edges" value={shown} options={EDGES} onChange={setShown} />
      </PaneHeader>
      <Await on={loaded}>
        {(graph) =>
          graph.edges.length === 0 ? (
            <EmptyState icon={Network} title="No member was found to require another">
              An edge is a Cargo, npm, Python or Go manifest that requires a package which another member
              publishes. {doubts}
            </EmptyState>
          ) : (
            <Scroll label="Dependencies">
              <div className={styles.figure}>
                <GraphLegend />
                <GraphPicture graph={graph} selected={repo} showsAll={shown === 'all'} />
                {shown === 'order' && (
                  <p className="muted">
                    A stage is built after those above it. Edges for development, and those that others imply,
                    are left out unless they are skewed. Pick a member to see all its edges.
                  </p>
                )}
              </div>
              {doubts !== '' && (
                <Callout tone="warn" title="Edges may be missing">
                  {doubts}
                </Callout>
              )}
              <Skewed graph={graph} />
              <Unlinked graph={graph} />
            </Scroll>
          )
        }
      </Await>
    </Pane>
  );
}
