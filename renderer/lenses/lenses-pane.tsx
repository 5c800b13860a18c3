import type { ReactNode } from 'react';

export function LensesPane(): ReactNode {
  return null;
}
