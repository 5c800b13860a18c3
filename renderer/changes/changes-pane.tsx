import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState, Pane, PaneHeader } from '../ui/index.ts';

export function ChangesPane(): ReactNode {
  return (
    <Pane>
      <PaneHeader title="Changes" />
      <EmptyState icon={CircleHelp} title="This engine does not work out changes" />
    </Pane>
  );
}
