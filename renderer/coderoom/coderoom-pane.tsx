import type { ReactNode } from 'react';

export function CoderoomPane(): ReactNode {
  return null;
}
