import { create } from 'zustand';
import { useSessionStore } from './session.ts';

/** The dialogs that can be opened from anywhere. One is open at a time. */
export type DialogName = 'palette' | 'shortcuts' | 'export' | 'pause' | 'connect' | 'addMember';

const WITHOUT_LEDGER: DialogName[] = ['palette', 'shortcuts', 'connect'];

export const useOpenDialog = create<DialogName | null>(() => null);

export function openDialog(name: DialogName): void {
  if (WITHOUT_LEDGER.includes(name) || useSessionStore.getState().ledger !== null)
    useOpenDialog.setState(name, true);
}

export function closeDialog(): void {
  useOpenDialog.setState(null, true);
}
