import { type ReactNode, useState } from 'react';
import { type Finding, MAX_REASON_LENGTH } from '../../shared/contract/findings.ts';
import { futureTime, hintFor } from '../alerts/future-time.ts';
import { request } from '../store/index.ts';
import { Button, Dialog, Segmented, TextField } from '../ui/index.ts';

const SPANS = ['For good', 'Until a date'] as const;
const PRESETS = ['7d', '30d', '90d'];

/** A day alone stands for all of it. */
const withClock = (text: string): string => text.replace(/^\s*(\d{4}-\d\d-\d\d)\s*$/, '$1 23:59');

export function AcceptDialog({ finding, onClose }: { finding: Finding; onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const [span, setSpan] = useState<(typeof SPANS)[number]>('For good');
  const [until, setUntil] = useState('30d');
  const run = async (): Promise<unknown> =>
    request('findings.accept', {
      id: finding.id,
      reason,
      until: span === 'For good' ? undefined : futureTime(withClock(until)),
    });
  return (
    <Dialog
      title="Accept this finding"
      description={`${finding.message}. It stays listed with your reason, and no longer counts as open.`}
      submit={{ label: 'Accept', disabled: reason.trim() === '', run }}
      onClose={onClose}
    >
      <TextField
        label="Reason"
        value={reason}
        maxLength={MAX_REASON_LENGTH}
        placeholder="Why this is as it should be"
        onChange={setReason}
      />
      <div>
        <Segmented label="For how long" value={span} options={SPANS} onChange={setSpan} />
      </div>
      {span === 'Until a date' && (
        <TextField
          label="Until"
          value={until}
          hint={hintFor(withClock(until), 'Such as 30d, or a day as YYYY-MM-DD.')}
          onChange={setUntil}
          after={PRESETS.map((preset) => (
            <Button key={preset} onClick={() => setUntil(preset)}>
              {preset}
            </Button>
          ))}
        />
      )}
    </Dialog>
  );
}
