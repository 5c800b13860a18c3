import { useState, type ReactNode } from 'react';
import { type Alert, isOnFindings } from '../../shared/contract/alerts.ts';
import { request } from '../store/index.ts';
import { Button, Dialog, TextField } from '../ui/index.ts';
import { futureTime, hintFor } from './future-time.ts';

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
      <TextField
        label="Until"
        value={until}
        hint={hintFor(until)}
        onChange={setUntil}
        after={PRESETS.map((preset) => (
          <Button key={preset} onClick={() => setUntil(preset)}>
            {preset}
          </Button>
        ))}
      />
    </Dialog>
  );
}
