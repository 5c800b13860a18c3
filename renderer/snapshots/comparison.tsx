import { Equal } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { formatCount } from '../../shared/describe.ts';
import { CHANGES, compareLedgers, type Difference } from '../../shared/snapshot-compare.ts';
import { useLedger, useRequest } from '../store/index.ts';
import {
  Await,
  Badge,
  EmptyState,
  formatTime,
  StateBadge,
  Table,
  Toolbar,
  type Column,
  type Tone,
} from '../ui/index.ts';
import { LedgerSummary } from './ledger-summary.tsx';
import styles from './snapshots.module.css';

export interface Side {
  name: string;
  ledger: Ledger;
  note?: string | undefined;
}

const TONES: Partial<Record<Difference['change'], Tone>> = { staler: 'bad', fresher: 'good' };

function sideColumn(id: 'before' | 'after', header: string): Column<Difference> {
  const cell = ({ [id]: state }: Difference): ReactNode =>
    state === null ? (
      <span className="muted">absent</span>
    ) : (
      <StateBadge state={state === 'ok' ? 'current' : state === 'error' ? 'failed' : state}>
        {state}
      </StateBadge>
    );
  return { id, header, width: 104, cell };
}

const COLUMNS: Column<Difference>[] = [
  {
    id: 'change',
    header: 'Change',
    width: 96,
    cell: ({ change }) => (
      <span className="toned" data-tone={TONES[change]}>
        {change}
      </span>
    ),
    sortBy: (row) => CHANGES.indexOf(row.change),
  },
  { id: 'repo', header: 'Member', width: 130, grow: 1, cell: (row) => row.repo, sortBy: (row) => row.repo },
  {
    id: 'name',
    header: 'Cell',
    width: 140,
    cell: (row) => row.name ?? <span className="muted">the member</span>,
    sortBy: (row) => row.name,
  },
  sideColumn('before', 'Before'),
  sideColumn('after', 'After'),
  { id: 'detail', header: 'Detail', width: 200, grow: 4, cell: (row) => row.detail },
];

export function ComparisonWithNow({ side }: { side: Side }): ReactNode {
  return <Comparison before={side} after={{ name: 'Now', ledger: useLedger() }} />;
}

export function ComparisonWithSnapshot({ side, id }: { side: Side; id: number }): ReactNode {
  return (
    <Await on={useRequest('snapshots.get', { id })}>
      {({ ledger, note }) => {
        const other = { name: `#${id} at ${formatTime(ledger.takenAt)}`, ledger, note };
        return ledger.takenAt < side.ledger.takenAt ? (
          <Comparison before={other} after={side} />
        ) : (
          <Comparison before={side} after={other} />
        );
      }}
    </Await>
  );
}

function Comparison({ before, after }: { before: Side; after: Side }): ReactNode {
  const differences = useMemo(
    () => compareLedgers(before.ledger, after.ledger),
    [before.ledger, after.ledger],
  );
  return (
    <>
      <div className={styles.sides}>
        <LedgerSummary title={`Before: ${before.name}`} ledger={before.ledger} note={before.note} />
        <LedgerSummary title={`After: ${after.name}`} ledger={after.ledger} note={after.note} />
      </div>
      {differences.length > 0 && (
        <Toolbar>
          {[...Map.groupBy(differences, (row) => row.change)].map(([change, rows]) => (
            <Badge key={change} tone={TONES[change]}>
              {formatCount(rows.length)} {change}
            </Badge>
          ))}
        </Toolbar>
      )}
      <Table
        label="Differences"
        rows={differences}
        identify={({ repo, name }) => [repo, name]}
        columns={COLUMNS}
        empty={
          <EmptyState icon={Equal} title="No differences">
            Both have the same heads and errors, and each cell the same state and generation.
          </EmptyState>
        }
      />
    </>
  );
}
