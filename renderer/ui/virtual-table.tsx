import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useId,
  useMemo,
  useRef,
  useState,
  type FocusEvent,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { distinctKeys } from './distinct-keys.ts';
import { wordsIn } from './glossary.ts';
import { rowAfterKey } from './row-after-key.ts';
import { Tip } from './tip.tsx';
import { useSize } from './use-size.ts';
import styles from './virtual-table.module.css';

const HEADER_HEIGHT = 30;
const SIDE_PADDING = 16;

export interface Column<Row> {
  id: string;
  header: string;
  /** In pixels: the least width, if it grows. */
  width: number;
  /** Its share of the width that is left. */
  grow?: number;
  align?: 'end';
  /** Left out, from the right, while the table is too narrow. */
  optional?: boolean;
  /** A string is cut to fit, and is whole in a tooltip. */
  cell(row: Row): ReactNode;
  /** For a VirtualTable, whose owner sorts. */
  sortable?: boolean;
  /** For a Table, which sorts by itself. */
  sortBy?(row: Row): string | number | null;
}

interface Sort {
  column: string;
  descending: boolean;
}

interface CommonProps<Row> {
  label: string;
  columns: Column<Row>[];
  /** What tells a row from the others, wherever it stands and whatever its state. */
  identify(row: Row): unknown;
  rowHeight?: number;
  /** A click or Enter. */
  onOpen?(row: Row): void;
  isSelected?(row: Row): boolean;
  /** Stands in for the table when it has no rows. */
  empty?: ReactNode;
}

interface VirtualTableProps<Row> extends CommonProps<Row> {
  rowCount: number;
  /** Undefined while that row loads. */
  rowAt(index: number): Row | undefined;
  onRange?(first: number, last: number): void;
  /** Scrolls to this row whenever the number changes. */
  revealIndex?: number;
  /** Names the rows and their order. Other rows start at the top; the same ones are found as the table was left. */
  rowsKey?: string;
  /** The rows on show are not yet those of `rowsKey`, so Enter waits. */
  isOutdated?: boolean;
  sort?: Sort | undefined;
  onSort?(sort: Sort | undefined): void;
}

/** Where each table with a `rowsKey` was last, by label. */
const positions = new Map<string, { rowsKey: string; cursor: number; top: number }>();

/** Numbers sort largest first, text from A; the third press restores the rows' own order. */
function nextSort<Row>(column: Column<Row>, sort: Sort | undefined): Sort | undefined {
  const descending = column.align === 'end';
  if (sort?.column !== column.id) return { column: column.id, descending };
  return sort.descending === descending ? { column: column.id, descending: !descending } : undefined;
}

function leastWidth<Row>(columns: Column<Row>[]): number {
  return columns.reduce((sum, column) => sum + column.width, SIDE_PADDING);
}

function columnsThatFit<Row>(columns: Column<Row>[], width: number): Column<Row>[] {
  const spare = columns.findLastIndex((column) => column.optional);
  const fits = spare === -1 || width === 0 || leastWidth(columns) <= width;
  return fits ? columns : columnsThatFit(columns.toSpliced(spare, 1), width);
}

/** Draws only the rows in view. It takes the height that is left in a flex column. */
export function VirtualTable<Row>(props: VirtualTableProps<Row>): ReactNode {
  const { label, rowHeight = 30, rowCount, rowAt, onRange, onOpen, isSelected, sort, onSort } = props;
  const { revealIndex = -1, rowsKey, isOutdated = false } = props;
  const [measure, { width }] = useSize();
  const columns = columnsThatFit(props.columns, width);
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [left] = useState(() => [positions.get(label)].find((position) => position?.rowsKey === rowsKey));
  const [wanted, setWanted] = useState({ rowsKey, cursor: left?.cursor ?? 0 });
  if (wanted.rowsKey !== rowsKey) setWanted({ rowsKey, cursor: 0 });
  const cursor = Math.max(0, Math.min(wanted.cursor, rowCount - 1));
  const setCursor = (next: number): void => setWanted({ rowsKey, cursor: next });
  const virtualizer = useVirtualizer({
    count: rowCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
    overscan: 8,
    initialOffset: left?.top ?? 0,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const last = items.at(-1)?.index ?? 0;
  useEffect(() => onRange?.(first, last), [onRange, first, last]);
  useEffect(() => {
    if (revealIndex === -1) return;
    setWanted((old) => ({ ...old, cursor: revealIndex }));
    virtualizer.scrollToIndex(revealIndex);
  }, [revealIndex, virtualizer]);

  const shownKey = useRef(rowsKey);
  useLayoutEffect(() => {
    if (shownKey.current !== rowsKey) scroller.current?.scrollTo({ top: 0 });
    shownKey.current = rowsKey;
  }, [rowsKey]);
  const remember = useEffectEvent(() => {
    const top = scroller.current?.scrollTop;
    if (rowsKey !== undefined && top !== undefined) positions.set(label, { rowsKey, cursor, top });
  });
  // A layout effect is cleaned up while the table is still in the page.
  useLayoutEffect(() => () => remember(), []);
  // After Back, the link that had the focus is gone.
  useEffect(() => {
    if (left !== undefined && document.activeElement === document.body) scroller.current?.focus();
  }, [left]);

  /** The rows that Enter was pressed for, before they had come. */
  const awaited = useRef<{ rowsKey: string | undefined }>(null);
  const openAwaited = useEffectEvent(() => {
    const row = rowAt(cursor);
    if (awaited.current && awaited.current.rowsKey === rowsKey && row !== undefined) onOpen?.(row);
    awaited.current = null;
  });
  // The first answer may be for the page that the table was scrolled to before.
  const hasCursorRow = !isOutdated && (rowCount === 0 || rowAt(cursor) !== undefined);
  useEffect(() => {
    if (hasCursorRow) openAwaited();
  }, [hasCursorRow]);

  if (rowCount === 0 && props.empty) return props.empty;

  /** The keyboard starts from a row in view, wherever the wheel has taken the table. */
  function onFocus({ target, currentTarget }: FocusEvent<HTMLElement>): void {
    const { scrollTop, clientHeight } = currentTarget;
    const below = cursor * rowHeight - scrollTop;
    if (target === currentTarget && (below <= -rowHeight || below >= clientHeight - HEADER_HEIGHT))
      setCursor(Math.ceil(scrollTop / rowHeight));
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget || event.altKey) return;
    const row = rowAt(cursor);
    const pageRows = Math.floor(event.currentTarget.clientHeight / rowHeight) - 2;
    const next = rowAfterKey(event.key, cursor, rowCount, pageRows);
    if (next !== undefined) {
      setCursor(next);
      virtualizer.scrollToIndex(next);
    } else if (event.key === 'Enter' && !hasCursorRow) awaited.current = { rowsKey };
    else if (event.key === 'Enter' && row !== undefined) onOpen?.(row);
    else return;
    event.preventDefault();
  }

  const gridTemplateColumns = columns
    .map(({ width, grow }) => (grow === undefined ? `${width}px` : `minmax(${width}px, ${grow}fr)`))
    .join(' ');
  const minWidth = leastWidth(columns);
  const keyOf = distinctKeys();

  return (
    <div
      ref={scroller}
      className={styles.table}
      role="grid"
      aria-label={label}
      aria-rowcount={rowCount + 1}
      aria-activedescendant={items.length > 0 && cursor >= first && cursor <= last ? id + cursor : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onFocus={onFocus}
    >
      <div ref={measure} />
      <div role="rowgroup" className={styles.rows} style={{ height: virtualizer.getTotalSize(), minWidth }}>
        <div
          role="row"
          aria-rowindex={1}
          className={styles.header}
          style={{ gridTemplateColumns, height: HEADER_HEIGHT }}
        >
          {columns.map((column) => {
            const sorted = sort?.column === column.id;
            return (
              <div
                key={column.id}
                role="columnheader"
                data-align={column.align}
                aria-sort={sorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
              >
                {onSort && (column.sortable ?? column.sortBy) ? (
                  <Tip words={wordsIn(column.header)}>
                    <button type="button" onClick={() => onSort(nextSort(column, sort))}>
                      <span className="truncate">{column.header}</span>
                      {sorted && (sort.descending ? <ArrowDown aria-hidden /> : <ArrowUp aria-hidden />)}
                    </button>
                  </Tip>
                ) : (
                  column.header
                )}
              </div>
            );
          })}
        </div>
        {items.map(({ index, start }) => {
          const row = rowAt(index);
          return (
            <div
              key={keyOf(row === undefined ? null : props.identify(row))}
              id={id + index}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={row === undefined ? undefined : isSelected?.(row)}
              data-cursor={index === cursor || undefined}
              data-opens={onOpen && ''}
              className={styles.row}
              style={{ gridTemplateColumns, height: rowHeight, top: start }}
              onClick={(event) => {
                setCursor(index);
                if (row !== undefined && !(event.target as Element).closest('button')) onOpen?.(row);
              }}
            >
              {columns.map((column) => {
                const content = row === undefined ? <span className={styles.waiting} /> : column.cell(row);
                const title = typeof content === 'string' ? content : undefined;
                return (
                  <div key={column.id} role="gridcell" data-align={column.align} title={title}>
                    {content}
                  </div>
                );
              })}
            </div>
          );
        })}
      </div>
    </div>
  );
}

const collator = new Intl.Collator('en', { numeric: true });

/** Rows without a value come last either way. */
function sortRows<Row>(rows: readonly Row[], valueOf: Column<Row>['sortBy'], sign: number): readonly Row[] {
  if (valueOf === undefined) return rows;
  return rows.toSorted((rowA, rowB) => {
    const [a, b] = [valueOf(rowA), valueOf(rowB)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(`${a}`, `${b}`));
  });
}

/** A VirtualTable of rows that are all at hand. */
export function Table<Row>({
  rows,
  revealSelected = false,
  ...props
}: CommonProps<Row> & { rows: readonly Row[]; revealSelected?: boolean }): ReactNode {
  const [sort, setSort] = useState<Sort>();
  const valueOf = props.columns.find((column) => column.id === sort?.column)?.sortBy;
  const sorted = useMemo(() => sortRows(rows, valueOf, sort?.descending ? -1 : 1), [rows, valueOf, sort]);
  return (
    <VirtualTable
      {...props}
      rowCount={sorted.length}
      rowAt={(index) => sorted[index]}
      revealIndex={revealSelected && props.isSelected ? sorted.findIndex(props.isSelected) : -1}
      sort={sort}
      onSort={setSort}
    />
  );
}
