import type { ReactNode } from 'react';
import { CountBadge } from '../ui/index.ts';
import { needsAttention, toneOf, useAlerts } from './use-alerts.ts';

/** How many alerts fire with nobody on them. */
export function AlertsBadge(): ReactNode {
  const unattended = useAlerts('firing').data?.filter(needsAttention) ?? [];
  const tone = unattended.some((alert) => toneOf(alert) === 'bad') ? 'bad' : 'warn';
  return <CountBadge count={unattended.length} tone={tone} />;
}
