import type { Cell, CellKind, Ledger, Member } from '../../shared/contract/ledger.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/time.ts';

export interface GridModel {
  columns: { name: string; kind: CellKind }[];
  /** Each row's cells are by name: a ledger from the past may lack some. */
  rows: { member: Member; cells: Map<string, Cell> }[];
}

export function gridModel({ members, cells }: Ledger): GridModel {
  const kinds = new Map<string, CellKind>();
  const rows = new Map(members.map((member) => [member.name, { member, cells: new Map<string, Cell>() }]));
  for (const cell of cells) {
    kinds.set(cell.name, cell.kind);
    rows.get(cell.repo)?.cells.set(cell.name, cell);
  }
  return { columns: [...kinds].map(([name, kind]) => ({ name, kind })), rows: [...rows.values()] };
}

/** "42s", "7m", "3h", "2d". Missing cells have none: they come by the hundred, all of one age. */
export function ageOf({ state, staleSince }: Cell, nowMs: number): string | undefined {
  if (staleSince === null || state === 'missing') return undefined;
  const ms = nowMs - Date.parse(staleSince);
  if (ms >= DAY_MS) return `${Math.floor(ms / DAY_MS)}d`;
  if (ms >= HOUR_MS) return `${Math.floor(ms / HOUR_MS)}h`;
  if (ms >= MINUTE_MS) return `${Math.floor(ms / MINUTE_MS)}m`;
  return `${Math.max(0, Math.floor(ms / SECOND_MS))}s`;
}

/** The members whose name holds `text` and, with `onlyNotCurrent`, that have an error or a cell that is not current. */
export function filterMembers({ members, cells }: Ledger, text: string, onlyNotCurrent: boolean): Member[] {
  const behind = new Set(cells.filter(({ state }) => state !== 'current').map(({ repo }) => repo));
  const wanted = text.trim().toLowerCase();
  return members.filter(
    ({ name, error }) =>
      name.toLowerCase().includes(wanted) && (!onlyNotCurrent || error !== null || behind.has(name)),
  );
}
