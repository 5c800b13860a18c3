import { useVirtualizer } from '@tanstack/react-virtual';
import { CloudDownload, DatabaseZap, TriangleAlert } from 'lucide-react';
import { memo, useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Cell, Ledger, Member } from '../../shared/contract/ledger.ts';
import { rowAfterKey } from '../ui/index.ts';
import { CellTile, shownState } from './cell-tile.tsx';
import { ageOf, gridModel } from './grid-model.ts';
import styles from './ledger-grid.module.css';

const ROW_HEIGHT = 29;
const HEADER_HEIGHT = 80;
const PADDING_START = 4;
const PADDING_END = 6;
/** The column of the members' names. */
const NAMES = -1;

/** The height at which so many members need no scrolling. */
export function gridHeight(members: number): number {
  return HEADER_HEIGHT + PADDING_START + members * ROW_HEIGHT + PADDING_END;
}

interface GridCellProps {
  id: string;
  cell: Cell;
  live: boolean;
  age: string | undefined;
  selected: boolean;
  atCursor: boolean;
}

const GridCell = memo(function GridCell({ id, cell, live, age, selected, atCursor }: GridCellProps) {
  const state = shownState(cell, live);
  const activity = live ? cell.activity : 'idle';
  const label = `${cell.name} of ${cell.repo}: ${state}${activity === 'idle' ? '' : `, ${activity}`}`;
  return (
    <div
      id={id}
      role="gridcell"
      className={styles.cell}
      aria-label={label}
      aria-selected={selected}
      title={cell.reason === null ? label : `${label}\n${cell.reason}`}
      data-kind={cell.kind}
      data-state={state}
      data-cursor={atCursor || undefined}
    >
      <CellTile state={state} activity={activity} age={age} />
    </div>
  );
});

function MemberName({ member, live }: { member: Member; live: boolean }): ReactNode {
  const activity = live ? member.activity : 'idle';
  return (
    <>
      <span className="truncate">{member.name}</span>
      {member.error !== null && <TriangleAlert aria-label="has an error" />}
      {activity === 'fetching' && <CloudDownload aria-label="fetching" data-tone="busy" className="toned" />}
      {activity === 'republishing' && (
        <DatabaseZap aria-label="republishing" data-tone="busy" className="toned" />
      )}
    </>
  );
}

interface LedgerGridProps {
  ledger: Ledger;
  /** The instant that ages are counted to. */
  nowMs: number;
  /** False shows no cell as current, and no work as going on. */
  live?: boolean;
  /** Without a name, the member itself. */
  selected?: { repo?: string | undefined; name?: string | undefined } | undefined;
  /** `followed`: the selection only followed an arrow key. */
  onSelect?(cell: Cell, followed: boolean): void;
  onSelectMember?(member: Member, followed: boolean): void;
}

/** Members by feeds and lenses, for any ledger. It takes the height that is left in a flex column. */
export function LedgerGrid(props: LedgerGridProps): ReactNode {
  const { ledger, nowMs, live = true, selected, onSelect, onSelectMember } = props;
  const { columns, rows } = useMemo(() => gridModel(ledger), [ledger]);
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [wanted, setCursor] = useState({ row: 0, column: 0 });
  const cursor = { row: Math.min(wanted.row, rows.length - 1), column: wanted.column };
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEADER_HEIGHT + PADDING_START,
    paddingEnd: PADDING_END,
    scrollPaddingStart: HEADER_HEIGHT,
    overscan: 4,
  });
  const items = virtualizer.getVirtualItems();

  const selectedRow = rows.findIndex(({ member }) => member.name === selected?.repo);
  const selectedColumn = columns.findIndex(({ name }) => name === selected?.name);
  useEffect(() => {
    if (selectedRow === -1) return;
    setCursor({ row: selectedRow, column: selectedColumn });
    virtualizer.scrollToIndex(selectedRow);
  }, [selectedRow, selectedColumn, virtualizer]);

  function select(row: number, column: number, followed: boolean): void {
    const { member, cells } = rows[row] ?? {};
    const cell = cells?.get(columns[column]?.name ?? '');
    if (cell) onSelect?.(cell, followed);
    else if (member && column === NAMES) onSelectMember?.(member, followed);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.altKey) return;
    const pageRows = Math.floor((event.currentTarget.clientHeight - HEADER_HEIGHT) / ROW_HEIGHT);
    const step = Number(event.key === 'ArrowRight') - Number(event.key === 'ArrowLeft');
    const row = step === 0 ? rowAfterKey(event.key, cursor.row, rows.length, pageRows) : cursor.row;
    if (row !== undefined) {
      const column = Math.max(NAMES, Math.min(columns.length - 1, cursor.column + step));
      setCursor({ row, column });
      virtualizer.scrollToIndex(row);
      if (selectedRow !== -1) select(row, column, true);
    } else if (event.key === 'Enter' || event.key === ' ') select(cursor.row, cursor.column, false);
    else return;
    event.preventDefault();
  }

  const idOf = (row: number, column: number): string => `${id}${row}:${column}`;
  const gridTemplateColumns = `var(--names-width) repeat(${columns.length}, minmax(0, 1fr))`;

  return (
    <div
      ref={scroller}
      className={styles.grid}
      role="grid"
      aria-label="Ledger"
      aria-rowcount={rows.length + 1}
      aria-activedescendant={
        items.some(({ index }) => index === cursor.row) ? idOf(cursor.row, cursor.column) : undefined
      }
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" className={styles.rows} style={{ height: virtualizer.getTotalSize() }}>
        <div
          role="row"
          aria-rowindex={1}
          className={styles.header}
          style={{ gridTemplateColumns, height: HEADER_HEIGHT }}
        >
          <div role="columnheader">Member</div>
          {columns.map(({ name, kind }, column) => (
            <div
              key={name}
              role="columnheader"
              aria-label={`${name} (${kind})`}
              data-kind={kind}
              data-opens-group={
                columns[column - 1]?.kind === kind ? undefined : kind === 'feed' ? 'Feeds' : 'Lenses'
              }
              data-selected={(selectedRow !== -1 && column === selectedColumn) || undefined}
            >
              <span>{name.replaceAll('_', ' ')}</span>
            </div>
          ))}
        </div>
        {items.map(({ index: row, start }) => {
          const entry = rows[row];
          if (entry === undefined) return null;
          const { member, cells } = entry;
          return (
            <div
              key={member.name}
              role="row"
              aria-rowindex={row + 2}
              className={styles.row}
              data-selected={row === selectedRow || undefined}
              style={{ gridTemplateColumns, height: ROW_HEIGHT, top: start }}
              onClick={({ currentTarget, target }) => {
                const child = [...currentTarget.children].findIndex((each) => each.contains(target as Node));
                if (child === -1) return;
                setCursor({ row, column: child - 1 });
                select(row, child - 1, false);
              }}
            >
              <div
                id={idOf(row, NAMES)}
                role="rowheader"
                className={styles.member}
                title={member.error ?? member.name}
                data-error={member.error !== null || undefined}
                data-cursor={(cursor.row === row && cursor.column === NAMES) || undefined}
              >
                <MemberName member={member} live={live} />
              </div>
              {columns.map(({ name }, column) => {
                const cell = cells.get(name);
                return cell === undefined ? (
                  <div key={name} id={idOf(row, column)} role="gridcell" />
                ) : (
                  <GridCell
                    key={name}
                    id={idOf(row, column)}
                    cell={cell}
                    live={live}
                    age={ageOf(cell, nowMs)}
                    selected={row === selectedRow && column === selectedColumn}
                    atCursor={row === cursor.row && column === cursor.column}
                  />
                );
              })}
            </div>
          );
        })}
      </div>
    </div>
  );
}
