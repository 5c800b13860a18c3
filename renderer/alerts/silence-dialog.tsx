import { useState, type ReactNode } from 'react';
import { type Alert, isOnFindings } from '../../shared/contract/alerts.ts';
import { request } from '../store/index.ts';
import { Dialog, futureTime, FutureTimeField } from '../ui/index.ts';

const PRESETS = ['1h', '4h', '1d', '7d'];

export function SilenceDialog({ alert, onClose }: { alert: Alert; onClose(): void }): ReactNode {
  const [until, setUntil] = useState('1h');
  const run = async (): Promise<unknown> =>
    request('alerts.silence', { id: alert.id, until: futureTime(until) });
  return (
    <Dialog
      title="Silence this alert"
      description={
        isOnFindings(alert)
          ? `Until the silence ends, ${alert.repo === null ? 'digests' : `new findings in ${alert.repo}`} are listed here and nobody is told.`
          : `${alert.title}. If it fires again before the silence ends, it is listed here and nobody is told.`
      }
      submit={{ label: 'Silence', run }}
      onClose={onClose}
    >
      <FutureTimeField label="Until" value={until} presets={PRESETS} onChange={setUntil} />
    </Dialog>
  );
}
