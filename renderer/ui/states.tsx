import {
  CircleAlert,
  CircleHelp,
  Inbox,
  Info,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { isForNewerEngine } from '../../shared/older-engine.ts';
import type { Loaded } from '../store/use-request.ts';
import type { Tone } from './badge.tsx';
import { Button } from './button.tsx';
import styles from './states.module.css';

interface EmptyProps {
  icon?: LucideIcon;
  tone?: Tone;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon = Inbox, tone = 'neutral', ...props }: EmptyProps): ReactNode {
  return (
    <div className={styles.state} role={tone === 'bad' ? 'alert' : undefined}>
      <span className={styles.emblem} data-tone={tone}>
        <Icon aria-hidden />
      </span>
      <strong>{props.title}</strong>
      {props.children && <div className={styles.text}>{props.children}</div>}
      {props.action && <div className={styles.action}>{props.action}</div>}
    </div>
  );
}

/** Appears only after a moment, so that a quick answer does not flicker. */
export function LoadingState({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <div className={styles.loading} role="status">
      <LoaderCircle aria-hidden className="spin" />
      {label}
    </div>
  );
}

export function ErrorState(props: { title?: string; error: string; onRetry?(): void }): ReactNode {
  // Nothing has gone wrong, and to try again would not help.
  if (isForNewerEngine(props.error))
    return (
      <EmptyState icon={CircleHelp} title="This engine is older than the window">
        {props.error}
      </EmptyState>
    );
  return (
    <EmptyState
      icon={TriangleAlert}
      tone="bad"
      title={props.title ?? 'This could not be loaded'}
      action={props.onRetry && <Button onClick={props.onRetry}>Try again</Button>}
    >
      {props.error}
    </EmptyState>
  );
}

/** Stands in for an answer that has not come. */
export function NoAnswer({ on }: { on: Pick<Loaded<unknown>, 'error' | 'reload'> }): ReactNode {
  return on.error === null ? <LoadingState /> : <ErrorState error={on.error} onRetry={on.reload} />;
}

/** Draws an answer, or the loading or error state. A failed reload is shown above the old answer. */
export function Await<T>({ on, children }: { on: Loaded<T>; children(data: T): ReactNode }): ReactNode {
  if (on.data === undefined) return <NoAnswer on={on} />;
  return (
    <>
      {on.error !== null && <Callout tone="warn">This may be out of date. {on.error}</Callout>}
      {children(on.data)}
    </>
  );
}

export function Callout(props: { tone?: Tone; title?: string; children: ReactNode }): ReactNode {
  const { tone = 'neutral', title, children } = props;
  const Icon = tone === 'bad' ? TriangleAlert : tone === 'warn' ? CircleAlert : Info;
  return (
    <div className={styles.callout} data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden className="toned" />
      <div>
        {title !== undefined && <strong className="toned">{title}</strong>}
        <div>{children}</div>
      </div>
    </div>
  );
}
