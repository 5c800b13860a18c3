import type { ReactNode } from 'react';

export function SnapshotsPane(): ReactNode {
  return null;
}
