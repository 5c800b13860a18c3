import { isDeepStrictEqual } from 'node:util';
import type { Cell, Ledger, LedgerChange, Member } from '../../shared/contract/ledger.ts';

type Head = Omit<Ledger, 'takenAt' | 'members' | 'cells'>;
type Edits<T> = [index: number, fields: Partial<T>][];

/** A stored change: only the fields that moved, with members and cells by their place in the segment's base. */
export type LedgerDelta = [
  afterStartMs: number,
  head: Partial<Head>,
  members: Edits<Member>,
  cells: Edits<Cell>,
];

/** Brings a ledger forward in place. Members and cells are replaced, since others may hold the old ones. */
export function applyDelta(ledger: Ledger, [, head, members, cells]: LedgerDelta): void {
  Object.assign(ledger, head);
  applyEdits(ledger.members, members);
  applyEdits(ledger.cells, cells);
}

/**
 * Makes deltas against `ledger`, at a cost that follows the change and not the workspace.
 * The function answers null for a change that adds, removes or reorders members or cells.
 */
export function createDiffer(ledger: Ledger): (change: LedgerChange) => LedgerDelta | null {
  const startMs = Date.parse(ledger.takenAt);
  const names = ledger.members.map((member) => member.name);
  const diffMembers = listDiffer(ledger.members, (member) => member.name);
  const diffCells = listDiffer(ledger.cells, (cell) => `${cell.name}:${cell.repo}`);
  return ({ takenAt, memberNames, members, cells, ...head }) => {
    const [memberEdits, cellEdits] = [diffMembers(members), diffCells(cells)];
    if (memberEdits === null || cellEdits === null || !isDeepStrictEqual(memberNames, names)) return null;
    return [Date.parse(takenAt) - startMs, movedFields<Head>(ledger, head), memberEdits, cellEdits];
  };
}

function applyEdits<T>(list: T[], edits: Edits<T>): void {
  for (const [index, fields] of edits) list[index] = { ...list[index], ...fields } as T;
}

function listDiffer<T extends object>(
  list: T[],
  idOf: (item: T) => string,
): (changed: T[]) => Edits<T> | null {
  const places = new Map(list.map((item, index) => [idOf(item), index]));
  return (changed) => {
    const edits: Edits<T> = [];
    for (const item of changed) {
      const index = places.get(idOf(item));
      if (index === undefined) return null;
      const fields = movedFields(list[index] as T, item);
      if (Object.keys(fields).length > 0) edits.push([index, fields]);
    }
    return edits;
  };
}

function movedFields<T extends object>(before: T, after: T): Partial<T> {
  const moved = Object.entries(after).filter(
    ([key, value]) => !isDeepStrictEqual(before[key as keyof T], value),
  );
  return Object.fromEntries(moved) as Partial<T>;
}
