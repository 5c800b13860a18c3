import { describeNotCurrent, listNotCurrentForImpact } from '../../shared/not-current.ts';
import { useLedger } from '../store/index.ts';

/** Why an answer across members may be short: its own gaps, and the members that are not current. Empty if there is no reason. */
export function useDoubts(gaps: readonly string[]): string {
  const notCurrent = useLedger((ledger) => {
    const members = listNotCurrentForImpact(ledger);
    return members.length > 0 ? describeNotCurrent(members) : '';
  });
  return [...gaps, notCurrent].join(' ').trim();
}
