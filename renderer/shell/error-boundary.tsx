import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { ErrorState } from '../ui/index.ts';

interface Props {
  name: string;
  onRetry?(): void;
  children: ReactNode;
}

/** Keeps a fault in one part of the window from blanking the rest. */
export class ErrorBoundary extends Component<Props, { error: string | null }> {
  override state = { error: null };

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.error === null) return this.props.children;
    return (
      <ErrorState
        title={`${this.props.name} could not be drawn`}
        error={`${this.state.error}\nThe chain is not affected.`}
        onRetry={() => {
          this.props.onRetry?.();
          this.setState({ error: null });
        }}
      />
    );
  }
}
