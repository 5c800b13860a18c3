import type { ReactNode } from 'react';

export function AlertsBadge(): ReactNode {
  return null;
}
