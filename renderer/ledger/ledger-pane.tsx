import { CircleCheck, SearchX } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Cell } from '../../shared/contract/ledger.ts';
import { formatCount, plural } from '../../shared/describe.ts';
import { LatestChanges } from '../changes/latest-changes.tsx';
import { MemberPanel } from '../status/member-panel.tsx';
import { NoMembers } from '../status/no-members.tsx';
import { navigate, useCell, useLedger, useLedgerNow, useLive, usePlace } from '../store/index.ts';
import { EmptyState, Pane, PaneHeader, SearchField, Segmented, type State, StatusLine } from '../ui/index.ts';
import { CellPanel } from './cell-panel.tsx';
import { CellTile, shownState } from './cell-tile.tsx';
import { filterMembers } from './grid-model.ts';
import { gridHeight, LedgerGrid } from './ledger-grid.tsx';
import styles from './ledger-pane.module.css';

const SHOW = [
  { value: 'all', label: 'All' },
  { value: 'not-current', label: 'Not current' },
] as const;

function Legend({ cells, live }: { cells: Cell[]; live: boolean }): ReactNode {
  const byState = Map.groupBy(cells, (cell) => shownState(cell, live));
  const states: State[] = [live ? 'current' : 'unknown', 'stale', 'missing', 'failed'];
  return (
    <ul className={styles.legend} aria-label="Cells by state">
      {states.map((state) => (
        <li key={state} data-none={!byState.has(state) || undefined}>
          <CellTile state={state} />
          {formatCount(byState.get(state)?.length ?? 0)} {state}
        </li>
      ))}
      {live && <li className={styles.meaning}>A tick means up to date, not free of findings</li>}
      <li className={styles.activities}>
        <CellTile state="stale" activity="queued" /> queued
      </li>
      <li>
        <CellTile state="stale" activity="running" /> running
      </li>
    </ul>
  );
}

export function LedgerPane(): ReactNode {
  const ledger = useLedger();
  const live = useLive();
  const now = useLedgerNow();
  const place = usePlace();
  const [text, setText] = useState('');
  const [show, setShow] = useState<(typeof SHOW)[number]['value']>('all');
  const shown = useMemo(
    () => ({ ...ledger, members: filterMembers(ledger, text, show === 'not-current') }),
    [ledger, text, show],
  );
  const cell = useCell(place.repo, place.name);
  const member = ledger.members.find(({ name }) => name === place.repo);
  const close = (): void => navigate({ pane: 'ledger' });
  const total = plural(ledger.members.length, 'member');
  const counted =
    shown.members.length < ledger.members.length ? `${shown.members.length} of ${total}` : total;

  return (
    <Pane
      panel={
        member &&
        (cell ? (
          <CellPanel cell={cell} member={member} onClose={close} />
        ) : (
          <MemberPanel member={member} onClose={close} />
        ))
      }
    >
      <PaneHeader title="Ledger" summary={`${counted}, with a cell for each feed and lens`}>
        <Segmented label="Members to show" value={show} options={SHOW} onChange={setShow} />
        <SearchField label="Filter members" value={text} onChange={setText} />
      </PaneHeader>
      <div
        className={styles.cells}
        style={{ flexBasis: ledger.members.length > 0 ? gridHeight(ledger.members.length) : '100%' }}
      >
        {shown.members.length > 0 ? (
          <LedgerGrid
            ledger={shown}
            nowMs={now}
            live={live}
            selected={place}
            onSelect={({ repo, name }, replace) => navigate({ pane: 'ledger', repo, name }, { replace })}
            onSelectMember={({ name }, replace) => navigate({ pane: 'ledger', repo: name }, { replace })}
          />
        ) : ledger.members.length === 0 ? (
          <NoMembers />
        ) : text.trim() === '' && live ? (
          <EmptyState icon={CircleCheck} tone="good" title="Every cell is current" />
        ) : (
          <EmptyState icon={SearchX} title="No member matches" />
        )}
      </div>
      <StatusLine>
        <Legend cells={ledger.cells} live={live} />
      </StatusLine>
      {ledger.members.length > 0 && <LatestChanges />}
    </Pane>
  );
}
