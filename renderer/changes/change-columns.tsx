import { Ban, Clock, EyeOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '../../shared/contract/changes.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import { Badge, type Column, When } from '../ui/index.ts';
import { Author, KindBadge } from './author.tsx';
import styles from './changes.module.css';
import { toneOf } from './rule-label.tsx';

const UNKNOWN_STATES = {
  waiting: { icon: Clock, tone: 'neutral' },
  unreadable: { icon: TriangleAlert, tone: 'warn' },
  withdrawn: { icon: Ban, tone: 'neutral' },
} as const;

/** Nothing for a change that is done. */
export function ChangeState({ change: { state, why } }: { change: Change }): ReactNode {
  return (
    state !== 'done' && (
      <Badge {...UNKNOWN_STATES[state]} title={why ?? undefined}>
        {state}
      </Badge>
    )
  );
}

function FindingsCell({ change }: { change: Change }): ReactNode {
  const { state, introduced, fixed, counts } = change;
  if (state !== 'done') return <ChangeState change={change} />;
  const worst = introduced.find(({ accepted }) => !accepted) ?? introduced[0];
  const allAccepted = worst?.accepted === true && introduced.length === counts.introduced;
  const rules = [...new Set((worst ? introduced : fixed).map(({ rule }) => RULE_TITLES[rule]))].join(', ');
  return (
    <span className={styles.cell}>
      {worst && (
        <Badge tone={toneOf(worst)}>
          {formatCount(counts.introduced)} {allAccepted ? 'accepted' : 'new'}
        </Badge>
      )}
      {counts.fixed > 0 && <Badge tone="good">{formatCount(counts.fixed)} fixed</Badge>}
      {counts.unread > 0 && (
        <Badge icon={EyeOff} title={`${plural(counts.unread, 'file')} not read in full`}>
          {formatCount(counts.unread)} unread
        </Badge>
      )}
      <span className={`${styles.rules} muted truncate`} title={rules}>
        {rules === '' && counts.unread === 0 ? 'none' : rules}
      </span>
    </span>
  );
}

function WhoCell({ change: { authors, kind } }: { change: Change }): ReactNode {
  const [first, ...others] = authors;
  return (
    <span
      className={styles.cell}
      title={authors.map((author) => `${author.name} (${author.kind})`).join('\n')}
    >
      {first && <Author {...first} />}
      {first?.kind !== kind ? (
        <KindBadge kind={kind}>with {kind}</KindBadge>
      ) : (
        others.length > 0 && <span className="muted">+{others.length}</span>
      )}
    </span>
  );
}

/** A change past `lastSeen` is marked as new. */
export function changeColumns(lastSeen: number | undefined): Column<Change>[] {
  const isUnseen = ({ sequence, filledIn }: Change): boolean =>
    !filledIn && sequence !== null && lastSeen !== undefined && sequence > lastSeen;
  return [
    { id: 'repo', header: 'Member', width: 96, grow: 0.5, cell: ({ repo }) => repo },
    {
      id: 'subject',
      header: 'Change',
      width: 246,
      grow: 3,
      cell: (change) => (
        <span className={styles.cell} data-state={change.state} data-unseen={isUnseen(change) || undefined}>
          {isUnseen(change) && (
            <span className={styles.unseen} role="img" aria-label="Not seen yet" title="Not seen yet" />
          )}
          <span className="truncate" title={change.subject}>
            {change.subject}
          </span>
        </span>
      ),
    },
    {
      id: 'findings',
      header: 'Findings',
      width: 150,
      grow: 1.4,
      cell: (change) => <FindingsCell change={change} />,
    },
    {
      id: 'who',
      header: 'Who',
      width: 204,
      grow: 1.4,
      optional: true,
      cell: (change) => <WhoCell change={change} />,
    },
    {
      id: 'when',
      header: 'Committed',
      width: 120,
      align: 'end',
      optional: true,
      cell: ({ committedAt }) => <When at={committedAt} />,
    },
  ];
}
