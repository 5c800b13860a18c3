import { useEffect } from 'react';
import { systemClock } from '../../shared/clock.ts';
import type { Alert } from '../../shared/contract/alerts.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { engineNow, type Loaded, useRequest } from '../store/index.ts';
import type { Tone } from '../ui/index.ts';

export const HISTORY_SHOWN = 200;
const FIRING_SHOWN = 2000;

export function useAlerts(only?: 'firing' | 'dead' | 'trouble'): Loaded<Alert[]> {
  const limit = only === 'firing' ? FIRING_SHOWN : HISTORY_SHOWN;
  const alerts = useRequest('alerts.list', { only, limit }, { reloadOn: ['alerts.changed'] });
  const { data, reload } = alerts;
  // A silence runs out with no event from the engine.
  useEffect(() => {
    const [soonest] = data?.flatMap((alert) => alert.silenced?.until ?? []).sort() ?? [];
    if (soonest === undefined) return;
    return systemClock.after(Math.max(SECOND_MS, Date.parse(soonest) - engineNow()), reload);
  }, [data, reload]);
  return alerts;
}

export function needsAttention(alert: Alert): boolean {
  return alert.state === 'firing' && alert.acknowledged === null && alert.silenced === null;
}

export function toneOf({ severity }: Alert): Tone {
  return ({ failure: 'bad', warning: 'warn', info: 'neutral' } as const)[severity];
}
