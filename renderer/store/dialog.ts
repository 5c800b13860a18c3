import { create } from 'zustand';

/** The dialogs that can be opened from anywhere. One is open at a time. */
export type DialogName = 'palette' | 'shortcuts' | 'export' | 'pause' | 'connect' | 'addMember';

export const useOpenDialog = create<DialogName | null>(() => null);

export function openDialog(name: DialogName): void {
  useOpenDialog.setState(name, true);
}

export function closeDialog(): void {
  useOpenDialog.setState(null, true);
}
