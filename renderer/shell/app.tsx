import type { ReactNode } from 'react';
import { Toasts } from '../ui/toast.tsx';

export function App(): ReactNode {
  return <Toasts />;
}
