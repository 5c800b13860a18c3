import { Bot, type LucideIcon, Sparkles, User } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AuthorKind, Change } from '../../shared/contract/changes.ts';
import { Badge } from '../ui/index.ts';
import styles from './changes.module.css';

const KIND_ICONS: Record<AuthorKind, LucideIcon> = { person: User, bot: Bot, agent: Sparkles };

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
