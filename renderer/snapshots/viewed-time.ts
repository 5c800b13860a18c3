import { create } from 'zustand';
import { navigate } from '../store/index.ts';

/** The past instant that the Snapshots pane shows, while no snapshot is open. */
export const useViewedTime = create<{ at: string | null }>(() => ({ at: null }));

/** Null goes back to the list. */
export function showLedgerAt(at: string | null): void {
  useViewedTime.setState({ at });
  navigate({ pane: 'snapshots' });
}
