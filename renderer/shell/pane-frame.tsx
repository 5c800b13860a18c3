import { CircleHelp } from 'lucide-react';
import { Activity, type ReactNode } from 'react';
import type { Pane as PaneName } from '../../shared/place.ts';
import { useLive } from '../store/index.ts';
import { EmptyState, Link, Pane, PaneHeader } from '../ui/index.ts';
import { ErrorBoundary } from './error-boundary.tsx';
import { PANES } from './panes.ts';

/**
 * Draws a pane. While the engine does not answer, nothing that a pane says is known, so it is hidden. It keeps its
 * state, such as a filter or a half-filled dialog.
 */
export function PaneFrame({ pane }: { pane: PaneName }): ReactNode {
  const { title, Component, showsLastLedger = false } = PANES[pane];
  const isShown = useLive() || showsLastLedger;
  return (
    <ErrorBoundary name={`The ${title} pane`}>
      <Activity mode={isShown ? 'visible' : 'hidden'}>
        <Component />
      </Activity>
      {!isShown && (
        <Pane>
          <PaneHeader title={title} />
          <EmptyState
            icon={CircleHelp}
            title="Unknown until the engine answers again"
            action={<Link to={{ pane: 'ledger' }}>Show the last ledger</Link>}
          />
        </Pane>
      )}
    </ErrorBoundary>
  );
}
