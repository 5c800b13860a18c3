import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Progress } from '../../shared/contract/findings.ts';
import { isKnown, listDoubts } from '../../shared/describe-changes.ts';
import { EmptyState, LoadingState } from '../ui/index.ts';

/** An empty list. It says `none` only if that is known. */
export function Nothing(props: {
  progress: Progress[] | undefined;
  none: string;
  children?: ReactNode;
}): ReactNode {
  if (props.progress === undefined) return <LoadingState />;
  return isKnown(props.progress) ? (
    <EmptyState title={props.none}>{props.children}</EmptyState>
  ) : (
    <EmptyState icon={Hourglass} title="Not known yet">
      {listDoubts(props.progress).join('\n')}
    </EmptyState>
  );
}
