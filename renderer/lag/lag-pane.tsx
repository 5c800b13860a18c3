import type { ReactNode } from 'react';

export function LagPane(): ReactNode {
  return null;
}
