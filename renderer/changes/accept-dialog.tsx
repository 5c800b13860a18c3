import { type ReactNode, useState } from 'react';
import { type Finding, MAX_REASON_LENGTH } from '../../shared/contract/findings.ts';
import { request } from '../store/index.ts';
import { Dialog, futureTime, FutureTimeField, Segmented, TextField } from '../ui/index.ts';

const SPANS = ['For good', 'Until a date'] as const;
const PRESETS = ['7d', '30d', '90d'];

/** A day alone stands for all of it. */
const endOf = (text: string): string => futureTime(text.replace(/^\s*(\d{4}-\d\d-\d\d)\s*$/, '$1 23:59'));

export function AcceptDialog({ finding, onClose }: { finding: Finding; onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const [span, setSpan] = useState<(typeof SPANS)[number]>('For good');
  const [until, setUntil] = useState('30d');
  const run = async (): Promise<unknown> =>
    request('findings.accept', {
      id: finding.id,
      reason,
      until: span === 'For good' ? undefined : endOf(until),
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
        <FutureTimeField
          label="Until"
          value={until}
          presets={PRESETS}
          examples="Such as 30d, or a day as YYYY-MM-DD."
          read={endOf}
          onChange={setUntil}
        />
      )}
    </Dialog>
  );
}
