import { useMemo, type ReactNode } from 'react';
import type { Member } from '../../shared/contract/ledger.ts';
import type { FoldedPush, Lag, LagFigures } from '../../shared/contract/past.ts';
import { formatCount } from '../../shared/describe.ts';
import { NO_LAST_PUSHES } from '../../shared/older-engine.ts';
import { formatDuration } from '../../shared/time.ts';
import { navigate, useLedger } from '../store/index.ts';
import { Ago, Callout, Since, StateBadge, Table, type Column } from '../ui/index.ts';

interface MemberLag {
  member: Member;
  isCurrent: boolean;
  /** When its oldest unfolded push was seen. */
  openSince: string | null;
  figures: LagFigures | undefined;
  push: FoldedPush | undefined;
}

/** "Caught up" is said only of a member that is known to be. */
function Now({ member, isCurrent, openSince }: MemberLag): ReactNode {
  if (openSince !== null) {
    return (
      <StateBadge state="stale">
        waiting for <Since at={openSince} />
      </StateBadge>
    );
  }
  if (member.error !== null) return <StateBadge state="failed">has an error</StateBadge>;
  if (member.publishedHead === null && !isCurrent)
    return <StateBadge state="missing">first build</StateBadge>;
  return isCurrent ? (
    <span className="muted">Caught up</span>
  ) : (
    <StateBadge state="stale">not current</StateBadge>
  );
}

function numberColumn(
  header: string,
  width: number,
  valueOf: (row: MemberLag) => number | undefined,
  format = formatDuration,
): Column<MemberLag> {
  const cell = (row: MemberLag): string => {
    const value = valueOf(row);
    return value === undefined ? '–' : format(value);
  };
  return { id: header, header, width, align: 'end', cell, sortBy: (row) => valueOf(row) ?? null };
}

const COLUMNS: Column<MemberLag>[] = [
  {
    id: 'repo',
    header: 'Member',
    width: 110,
    grow: 2,
    cell: (row) => row.member.name,
    sortBy: (row) => row.member.name,
  },
  {
    id: 'open',
    header: 'Now',
    width: 160,
    grow: 1,
    cell: (row) => <Now {...row} />,
    sortBy: (row) => row.openSince,
  },
  {
    id: 'push',
    header: 'Last push',
    width: 110,
    cell: ({ push }) => (push ? <Ago at={push.seenAt} /> : '–'),
    sortBy: ({ push }) => push?.seenAt ?? null,
  },
  numberColumn(
    'Took',
    84,
    ({ push }) => push && push.fetchMs + push.republishMs + push.queueMs + push.foldMs,
  ),
  numberColumn('Fetch', 84, ({ push }) => push?.fetchMs),
  numberColumn('Republish', 92, ({ push }) => push?.republishMs),
  numberColumn('Queue', 84, ({ push }) => push?.queueMs),
  numberColumn('Fold', 84, ({ push }) => push?.foldMs),
  ...[
    numberColumn('Pushes', 76, ({ figures }) => figures?.episodes ?? 0, formatCount),
    numberColumn('Worst', 84, ({ figures }) => figures?.worstMs),
    numberColumn('Median', 84, ({ figures }) => figures?.p50Ms),
    numberColumn('Over target', 100, ({ figures }) => figures?.overTarget ?? 0, formatCount),
    numberColumn('95th', 84, ({ figures }) => figures?.p95Ms),
  ].map((column) => ({ ...column, optional: true })),
];

/** Every member, worst first: its last folded push, and its figures for the period. */
export function LagTable({ lag }: { lag: Lag }): ReactNode {
  const { members, cells } = useLedger();
  const rows = useMemo(() => {
    const behind = new Set(cells.flatMap(({ repo, state }) => (state === 'current' ? [] : repo)));
    const figuresOf = new Map(lag.members.map((figures) => [figures.repo, figures]));
    const pushOf = new Map(lag.lastPushes?.map((push) => [push.repo, push]));
    return members
      .map((member): MemberLag => {
        const figures = figuresOf.get(member.name);
        const openSince = member.behindSince === undefined ? figures?.openSince : member.behindSince;
        const isCurrent = !behind.has(member.name);
        return { member, isCurrent, openSince: openSince ?? null, figures, push: pushOf.get(member.name) };
      })
      .sort((a, b) => (b.figures?.worstMs ?? -1) - (a.figures?.worstMs ?? -1));
  }, [lag, members, cells]);
  return (
    <>
      {lag.lastPushes === undefined && <Callout>{NO_LAST_PUSHES}</Callout>}
      <Table
        label="Lag by member"
        rows={rows}
        identify={({ member }) => member.name}
        columns={COLUMNS}
        onOpen={({ member }) => navigate({ pane: 'jera', repo: member.name })}
      />
    </>
  );
}
