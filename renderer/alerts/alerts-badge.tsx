import type { ReactNode } from 'react';
import { useLive } from '../store/index.ts';
import { Badge } from '../ui/index.ts';
import { needsAttention, toneOf, useAlerts } from './use-alerts.ts';

/** How many alerts fire with nobody on them. */
export function AlertsBadge(): ReactNode {
  const live = useLive();
  const unattended = useAlerts('firing').data?.filter(needsAttention) ?? [];
  if (unattended.length === 0 || !live) return null;
  return (
    <span aria-hidden>
      <Badge tone={unattended.some((alert) => toneOf(alert) === 'bad') ? 'bad' : 'warn'}>
        {unattended.length}
      </Badge>
    </span>
  );
}
