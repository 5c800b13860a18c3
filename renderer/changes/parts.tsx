import {
  Binary,
  Bot,
  Copy,
  FlaskConicalOff,
  GitCompareArrows,
  Hourglass,
  type LucideIcon,
  Network,
  Repeat,
  ShieldQuestion,
  Sparkles,
  TrendingDown,
  Unplug,
  User,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuthorKind, Change } from '../../shared/contract/changes.ts';
import type { Finding, Progress, RuleName } from '../../shared/contract/findings.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import { DAY_MS } from '../../shared/time.ts';
import { engineNow, type Loaded } from '../store/index.ts';
import { Badge, EmptyState, ErrorState, LoadingState, Time, type Tone } from '../ui/index.ts';
import styles from './changes.module.css';
import { isKnown, listDoubts } from '../../shared/describe-changes.ts';

export const RULE_ICONS: Record<RuleName, LucideIcon> = {
  complex_function: Network,
  duplicate_block: Copy,
  import_cycle: Repeat,
  dead_function: Unplug,
  version_skew: GitCompareArrows,
  dependency_downgrade: TrendingDown,
  tests_removed: FlaskConicalOff,
  untested_function: ShieldQuestion,
  binary_growth: Binary,
};

const KIND_ICONS: Record<AuthorKind, LucideIcon> = { person: User, bot: Bot, agent: Sparkles };

export function toneOf({ accepted, gates }: Finding, isFixed = false): Tone {
  if (isFixed) return 'good';
  return accepted ? 'neutral' : gates ? 'bad' : 'warn';
}

export function RuleLabel({ finding, isFixed }: { finding: Finding; isFixed?: boolean }): ReactNode {
  const Icon = RULE_ICONS[finding.rule];
  return (
    <span className={styles.rule} data-tone={toneOf(finding, isFixed)}>
      <Icon aria-hidden />
      {RULE_TITLES[finding.rule]}
    </span>
  );
}

export function KindBadge({ kind, children }: { kind: AuthorKind; children?: ReactNode }): ReactNode {
  return (
    <Badge tone={kind === 'agent' ? 'busy' : 'neutral'} icon={KIND_ICONS[kind]}>
      {children ?? kind}
    </Badge>
  );
}

/** A person is the usual author, so only the others are labelled in words. */
export function Author({ name, kind }: Change['authors'][number]): ReactNode {
  return (
    <span className={styles.author}>
      {kind === 'person' ? <User aria-hidden className="muted" /> : <KindBadge kind={kind} />}
      <span className="truncate">{name}</span>
    </span>
  );
}

const DAY = { day: 'numeric', month: 'short' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const recent = new Intl.DateTimeFormat('en-GB', { ...DAY, ...CLOCK });
const distant = new Intl.DateTimeFormat('en-GB', { ...DAY, year: 'numeric' });

/** History reaches over years, where the year says more than the hour. */
export function formatWhen(at: string): string {
  const date = new Date(at);
  return (Math.abs(engineNow() - date.getTime()) < 180 * DAY_MS ? recent : distant).format(date);
}

export function When({ at }: { at: string }): ReactNode {
  return <Time at={at}>{formatWhen(at)}</Time>;
}

/** Stands in for an answer that has not come. */
export function NoAnswer({
  on: { error, reload },
}: {
  on: Pick<Loaded<unknown>, 'error' | 'reload'>;
}): ReactNode {
  return error === null ? <LoadingState /> : <ErrorState error={error} onRetry={reload} />;
}

/** An empty list. It says `none` only if that is known. */
export function Nothing(props: {
  progress: Progress[] | undefined;
  none: string;
  children?: ReactNode;
}): ReactNode {
  if (props.progress === undefined) return <LoadingState />;
  return isKnown(props.progress) ? (
    <EmptyState title={props.none}>{props.children}</EmptyState>
  ) : (
    <EmptyState icon={Hourglass} title="Not known yet">
      {listDoubts(props.progress).join('\n')}
    </EmptyState>
  );
}
