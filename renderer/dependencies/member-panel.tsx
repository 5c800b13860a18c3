import type { ReactNode } from 'react';
import type { MemberGraph, Placed, Requirement } from '../../shared/contract/impact.ts';
import { formatCount, listSome } from '../../shared/describe.ts';
import { dependantsOf } from '../../shared/dependants.ts';
import { navigate } from '../store/index.ts';
import { Badge, Callout, Link, Section, SidePanel } from '../ui/index.ts';
import styles from './dependencies.module.css';
import { RequirementList } from './requirement-list.tsx';

interface Neighbour {
  repo: string;
  remarks: (string | false)[];
  /** Whose manifests these are in. */
  owner: string;
  requirements: Requirement[];
}

function Neighbours({ title, none, items }: { title: string; none: string; items: Neighbour[] }): ReactNode {
  return (
    <Section title={title} actions={<span className="muted numeric">{formatCount(items.length)}</span>}>
      {items.length === 0 && <p className="muted">{none}</p>}
      <ul className={styles.neighbours}>
        {items.map(({ repo, remarks, owner, requirements }) => (
          <li key={repo}>
            <div className="inline">
              <Link className="truncate" to={{ pane: 'dependencies', repo }}>
                {repo}
              </Link>
              <span className="muted truncate">{remarks.filter(Boolean).join(' · ')}</span>
            </div>
            <RequirementList repo={owner} requirements={requirements} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function MemberPanel({
  graph,
  member: { repo, stage, cycle },
}: {
  graph: MemberGraph;
  member: Placed;
}): ReactNode {
  const dependants = dependantsOf(repo, graph).map((each): Neighbour => ({
    ...each,
    owner: each.repo,
    remarks: [
      `stage ${each.stage}`,
      each.through !== null && `through ${each.through}`,
      each.development && 'for development',
    ],
  }));
  const required = graph.edges
    .filter(({ from }) => from === repo)
    .sort((a, b) => Number(a.development) - Number(b.development))
    .map(({ to, requirements }): Neighbour => ({ repo: to, owner: repo, requirements, remarks: [] }));
  return (
    <SidePanel
      title={repo}
      badge={<Badge>stage {stage}</Badge>}
      onClose={() => navigate({ pane: 'dependencies' })}
    >
      {cycle.length > 0 && (
        <Callout>
          It is in a cycle with {listSome(cycle)}: packages of each require packages of another, so they share
          a stage.
        </Callout>
      )}
      <Neighbours
        title="Depend on it, in build order"
        none="No manifest that was read requires it."
        items={dependants}
      />
      <Neighbours
        title="It requires"
        none="No other member, in the manifests that were read."
        items={required}
      />
    </SidePanel>
  );
}
