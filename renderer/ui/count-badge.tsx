import type { ReactNode } from 'react';
import { useLive } from '../store/index.ts';
import { Badge, type Tone } from './badge.tsx';

/** How much wants a look in a pane, beside its name. Without the engine that is not known. */
export function CountBadge({ count, tone }: { count: number; tone: Tone }): ReactNode {
  if (!useLive() || count === 0) return null;
  return (
    <span aria-hidden>
      <Badge tone={tone}>{count > 999 ? '999+' : count}</Badge>
    </span>
  );
}
