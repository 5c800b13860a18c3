import type { ReactNode } from 'react';
import { NoMembers } from '../status/no-members.tsx';
import { navigate, useLedger, usePlace } from '../store/index.ts';
import { Pane, PaneHeader, Segmented } from '../ui/index.ts';
import { ChangeList } from './change-list.tsx';
import { ChangePanel } from './change-panel.tsx';
import { listOf, memberOf, type View, viewOf } from './filter.ts';
import { FindingPanel } from './finding-panel.tsx';
import { OpenFindings } from './open-findings.tsx';
import { Trends } from './trends.tsx';

const VIEWS = {
  changes: { label: 'Changes', summary: 'What each push did, and who did it', Component: ChangeList },
  findings: { label: 'Open findings', summary: 'What is still to fix or accept', Component: OpenFindings },
  trends: { label: 'Trends', summary: 'Whether the code is getting better', Component: Trends },
};
const OPTIONS = Object.entries(VIEWS).map(([value, { label }]) => ({ value: value as View, label }));

export function ChangesPane(): ReactNode {
  const place = usePlace();
  const { repo, commit, finding, days, rule } = place;
  const hasMembers = useLedger(({ members }) => members.length > 0);
  const view = viewOf(place);
  const { summary, Component } = VIEWS[view];
  const close = (): void => navigate(listOf(place));
  return (
    <Pane
      panel={
        repo !== undefined && commit !== undefined ? (
          <ChangePanel repo={repo} commit={commit} onClose={close} />
        ) : (
          finding !== undefined && <FindingPanel id={finding} onClose={close} />
        )
      }
    >
      <PaneHeader title="Changes" summary={summary}>
        <Segmented
          label="View"
          value={view}
          options={OPTIONS}
          onChange={(name) => navigate(listOf({ pane: 'changes', name, repo: memberOf(place), days, rule }))}
        />
      </PaneHeader>
      {hasMembers ? <Component /> : <NoMembers />}
    </Pane>
  );
}
