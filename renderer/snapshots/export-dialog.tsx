import type { ReactNode } from 'react';
import { Dialog } from '../ui/index.ts';

export function ExportDialog({ onClose }: { onClose(): void }): ReactNode {
  return <Dialog title="Export the ledger" onClose={onClose} />;
}
