import type { Result } from './contract.ts';
import type { Hold } from './contract/ledger.ts';
import type { Pause } from './contract/pause.ts';
import { describeHold } from './describe.ts';

/** "the pause of anna@oden (disk swap)". */
export function namePause({ by, reason }: Pause): string {
  return `the pause of ${by}${reason === '' ? '' : ` (${reason})`}`;
}

/** What a resume did, and what stops the chain after it. `hold` is the ledger's, read after the answer. */
export function describeResume({ ended }: Result<'jera.resume'>, hold: Hold | null, nowMs: number): string {
  const isHeld = hold !== null && hold.state !== 'yielding';
  const next = isHeld ? ` The chain is still held. ${describeHold(hold, nowMs)}.` : '';
  if (ended?.length === 0) return `There was no pause to end.${next}`;
  const whose = ended?.map(namePause).join(' and ') ?? 'any pause';
  return `Ended ${whose}.${isHeld ? next : ' The chain is resumed.'}`;
}
