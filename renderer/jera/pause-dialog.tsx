import { useState, type ReactNode } from 'react';
import { MAX_REASON_LENGTH } from '../../shared/contract/pause.ts';
import { describeHold } from '../../shared/describe.ts';
import { duration } from '../../shared/duration.ts';
import { toIso } from '../../shared/time.ts';
import { engineNow, request, useLedger, useNow } from '../store/index.ts';
import { Callout, Dialog, TextField, toast } from '../ui/index.ts';

function endOfPause(length: string): string | undefined {
  if (length.trim() === '') return undefined;
  const ms = duration.safeParse(length).data ?? 0;
  if (ms === 0) throw new Error('Write how long with its unit, such as 90s, 30m or 2h, or leave it empty.');
  return toIso(engineNow() + ms);
}

export function PauseDialog({ onClose }: { onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const [length, setLength] = useState('');
  const hold = useLedger((ledger) => ledger.chain.hold);
  const now = useNow();

  async function pause(): Promise<void> {
    const { replaced } = await request('jera.pause', { reason: reason.trim(), until: endOfPause(length) });
    if (replaced !== null) toast('This replaces your earlier pause of the same reason');
  }

  return (
    <Dialog
      title="Pause the chain"
      description="The running job ends, and no other feed or lens is computed. New commits are still fetched and read in, and the pause survives a restart."
      onClose={onClose}
      submit={{ label: 'Pause', run: pause }}
    >
      {hold?.state === 'paused' && (
        <Callout tone="warn" title={describeHold(hold, now)}>
          Yours will stand beside it, and the chain runs once each has ended.
        </Callout>
      )}
      <TextField
        label="Reason"
        hint="Every operator sees it, with your name."
        maxLength={MAX_REASON_LENGTH}
        value={reason}
        onChange={setReason}
      />
      <TextField
        label="For how long"
        placeholder="Until resumed"
        hint="Such as 30m or 2h."
        value={length}
        onChange={setLength}
      />
    </Dialog>
  );
}
