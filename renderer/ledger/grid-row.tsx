import { CloudDownload, DatabaseZap, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Cell, Member } from '../../shared/contract/ledger.ts';
import { CellTile, shownState } from './cell-tile.tsx';
import { ageOf, type GridModel } from './grid-model.ts';
import styles from './ledger-grid.module.css';

export const ROW_HEIGHT = 29;
/** The column of the members' names. */
export const NAMES = -1;
/** ARIA counts rows from 1, and the header is the first. */
export const FIRST_ROW_INDEX = 2;

export const cellId = (gridId: string, row: number, column: number): string => `${gridId}${row}:${column}`;

export const columnWidths = (columns: GridModel['columns']): string =>
  `var(--names-width) repeat(${columns.length}, minmax(0, 1fr))`;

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

interface GridRowProps {
  /** The grid's. */
  id: string;
  row: number;
  top: number;
  columns: GridModel['columns'];
  member: Member;
  cells: Map<string, Cell>;
  live: boolean;
  nowMs: number;
  /** Each is undefined while it is in another row. */
  selectedColumn: number | undefined;
  cursorColumn: number | undefined;
}

/** One member's cells. A scroll draws only the rows that come into view. */
export const GridRow = memo(function GridRow(props: GridRowProps): ReactNode {
  const { id, row, top, columns, member, cells, live, nowMs, selectedColumn, cursorColumn } = props;
  return (
    <div
      role="row"
      aria-rowindex={row + FIRST_ROW_INDEX}
      className={styles.row}
      data-selected={selectedColumn !== undefined || undefined}
      style={{ gridTemplateColumns: columnWidths(columns), height: ROW_HEIGHT, top }}
    >
      <div
        id={cellId(id, row, NAMES)}
        role="rowheader"
        className={styles.member}
        title={member.error ?? member.name}
        data-error={member.error !== null || undefined}
        data-cursor={cursorColumn === NAMES || undefined}
      >
        <MemberName member={member} live={live} />
      </div>
      {columns.map(({ name }, column) => {
        const cell = cells.get(name);
        return cell === undefined ? (
          <div key={name} id={cellId(id, row, column)} role="gridcell" />
        ) : (
          <GridCell
            key={name}
            id={cellId(id, row, column)}
            cell={cell}
            live={live}
            age={ageOf(cell, nowMs)}
            selected={column === selectedColumn}
            atCursor={column === cursorColumn}
          />
        );
      })}
    </div>
  );
});
