import type { ReactNode } from 'react';

export function AlertsPane(): ReactNode {
  return null;
}
