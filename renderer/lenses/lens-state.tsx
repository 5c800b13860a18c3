import { FilterX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cell } from '../../shared/contract/ledger.ts';
import { plural } from '../../shared/describe.ts';
import {
  Ago,
  Button,
  EmptyState,
  Explained,
  Link,
  Since,
  STATE_LOOKS,
  StateBadge,
  StatusLine,
} from '../ui/index.ts';
import { freshnessOf } from './freshness.ts';

const MOST_REASONS = 4;

function LedgerLink({ cell }: { cell: Cell }): ReactNode {
  return <Link to={{ pane: 'ledger', repo: cell.repo, name: cell.name }}>Show in the Ledger</Link>;
}

export function FreshnessBadge({ cells }: { cells: Cell[] }): ReactNode {
  const { state, behind } = freshnessOf(cells);
  const since = behind.flatMap((cell) => cell.staleSince ?? []).sort()[0];
  return (
    <StateBadge state={state}>
      {state} {state === 'stale' && since !== undefined && <Since at={since} />}
    </StateBadge>
  );
}

function describeBehind({ repo, state, foldedAt, reason }: Cell, others: number): string {
  const more = others === 0 ? '' : ` (and ${plural(others, 'more member')} not current)`;
  if (state === 'missing') return `${repo} is not folded yet${more}.`;
  const rows = foldedAt === null ? '' : ' These are its last rows.';
  return `${repo} ${state === 'failed' ? 'failed' : 'is stale'}${more}.${rows} ${reason ?? ''}`;
}

/** What the rows on show are worth. It is always one line, so that the table stays still as cells come and go. */
export function FreshnessLine({ cells, children }: { cells: Cell[]; children: ReactNode }): ReactNode {
  const { state, behind } = freshnessOf(cells);
  const [worst] = behind;
  const foldedAt = cells
    .flatMap((cell) => cell.foldedAt ?? [])
    .sort()
    .at(-1);
  const text = worst && describeBehind(worst, behind.length - 1);
  return (
    <StatusLine data-tone={worst && STATE_LOOKS[state].tone}>
      {children}
      {worst === undefined ? (
        foldedAt !== undefined && (
          <span>
            <Explained>Folded</Explained> <Ago at={foldedAt} />
          </span>
        )
      ) : (
        <>
          <span className="truncate toned" title={text}>
            {text}
          </span>
          <LedgerLink cell={worst} />
        </>
      )}
    </StatusLine>
  );
}

interface NoRowsProps {
  cells: Cell[];
  /** Given when a filter may be hiding rows. */
  onClear: (() => void) | undefined;
  /** What may be mistyped in it. */
  remark: string | undefined;
}

/** Why a lens has no rows to show. */
export function NoRows({ cells, onClear, remark }: NoRowsProps): ReactNode {
  const [worst] = freshnessOf(cells).behind;
  if (onClear !== undefined && cells.some((cell) => (cell.rows ?? 0) > 0)) {
    const action = <Button onClick={onClear}>Clear the filter</Button>;
    return (
      <EmptyState icon={FilterX} title="No row matches" action={action}>
        {remark}
      </EmptyState>
    );
  }
  if (worst !== undefined && (worst.state === 'failed' || worst.foldedAt === null)) {
    const title = worst.state === 'failed' ? `The fold failed for ${worst.repo}` : 'Not folded yet';
    return (
      <EmptyState {...STATE_LOOKS[worst.state]} title={title} action={<LedgerLink cell={worst} />}>
        {worst.reason}
      </EmptyState>
    );
  }
  if (cells.length === 0) {
    const action = <Link to={{ pane: 'status' }}>Add a member</Link>;
    return <EmptyState title="This workspace has no members" action={action} />;
  }
  const explained = cells.filter(({ state, reason }) => state === 'current' && reason !== null);
  // The rarest first: a member that was not read must not be hidden behind the many that have nothing.
  const reasons = [...Map.groupBy(explained, ({ reason }) => reason)].sort(
    ([, a], [, b]) => a.length - b.length,
  );
  return (
    <EmptyState title={worst === undefined ? 'No rows' : 'The last fold had no rows'}>
      {reasons.slice(0, MOST_REASONS).map(([reason, same]) => (
        <p key={reason}>
          {cells.length > 1 && <b>{same.length === 1 ? same[0]?.repo : plural(same.length, 'member')}: </b>}
          {reason}
        </p>
      ))}
      {reasons.length > MOST_REASONS && <p>Choose a member to see the reason for the others.</p>}
    </EmptyState>
  );
}
