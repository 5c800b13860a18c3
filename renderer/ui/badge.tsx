import {
  Ban,
  Check,
  CircleDashed,
  CircleHelp,
  CircleStop,
  Clock,
  History,
  LoaderCircle,
  type LucideIcon,
  SkipForward,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobStatus } from '../../shared/contract/jobs.ts';
import type { Cell } from '../../shared/contract/ledger.ts';
import styles from './badge.module.css';

export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'neutral';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone} title={title}>
      {Icon && <Icon aria-hidden className={Icon === LoaderCircle ? 'spin' : undefined} />}
      {children}
    </span>
  );
}

/** `unknown` stands for `current` while the connection is lost. */
export type State = Cell['state'] | JobStatus | 'unknown';

/** Each state has a shape of its own, so that none rests on colour. */
export const STATE_LOOKS: Record<State, { tone: Tone; icon: LucideIcon }> = {
  current: { tone: 'good', icon: Check },
  stale: { tone: 'warn', icon: History },
  missing: { tone: 'neutral', icon: CircleDashed },
  failed: { tone: 'bad', icon: TriangleAlert },
  unknown: { tone: 'neutral', icon: CircleHelp },
  queued: { tone: 'neutral', icon: Clock },
  running: { tone: 'busy', icon: LoaderCircle },
  done: { tone: 'good', icon: Check },
  skipped: { tone: 'neutral', icon: SkipForward },
  stopped: { tone: 'warn', icon: CircleStop },
  cancelled: { tone: 'neutral', icon: Ban },
};

/** A cell's state or a job's status. Children replace the word. */
export function StateBadge({ state, children }: { state: State; children?: ReactNode }): ReactNode {
  return <Badge {...STATE_LOOKS[state]}>{children ?? state}</Badge>;
}

export function Progress({ label, value, max }: { label: string; value: number; max: number }): ReactNode {
  return <progress className={styles.progress} aria-label={label} value={value} max={Math.max(1, max)} />;
}
