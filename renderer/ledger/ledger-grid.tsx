import { useVirtualizer } from '@tanstack/react-virtual';
import {
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import type { Cell, Ledger, Member } from '../../shared/contract/ledger.ts';
import { rowAfterKey } from '../ui/index.ts';
import { gridModel } from './grid-model.ts';
import { cellId, columnWidths, FIRST_ROW_INDEX, GridRow, NAMES, ROW_HEIGHT } from './grid-row.tsx';
import styles from './ledger-grid.module.css';

const HEADER_HEIGHT = 80;
const PADDING_START = 4;
const PADDING_END = 6;

/** The height at which so many members need no scrolling. */
export function gridHeight(members: number): number {
  return HEADER_HEIGHT + PADDING_START + members * ROW_HEIGHT + PADDING_END;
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

  function onClick({ target }: MouseEvent): void {
    const cell = (target as Element).closest('[role=gridcell], [role=rowheader]');
    if (!cell?.parentElement) return;
    const row = Number(cell.parentElement.ariaRowIndex) - FIRST_ROW_INDEX;
    const column = [...cell.parentElement.children].indexOf(cell) + NAMES;
    setCursor({ row, column });
    select(row, column, false);
  }

  return (
    <div
      ref={scroller}
      className={styles.grid}
      role="grid"
      aria-label="Ledger"
      aria-rowcount={rows.length + 1}
      aria-activedescendant={
        items.some(({ index }) => index === cursor.row) ? cellId(id, cursor.row, cursor.column) : undefined
      }
      tabIndex={0}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div role="rowgroup" className={styles.rows} style={{ height: virtualizer.getTotalSize() }}>
        <div
          role="row"
          aria-rowindex={1}
          className={styles.header}
          style={{ gridTemplateColumns: columnWidths(columns), height: HEADER_HEIGHT }}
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
          return (
            entry && (
              <GridRow
                key={entry.member.name}
                id={id}
                row={row}
                top={start}
                columns={columns}
                {...entry}
                live={live}
                nowMs={nowMs}
                selectedColumn={row === selectedRow ? selectedColumn : undefined}
                cursorColumn={row === cursor.row ? cursor.column : undefined}
              />
            )
          );
        })}
      </div>
    </div>
  );
}
