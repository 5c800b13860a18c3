import type { Cell, Ledger } from './contract/ledger.ts';

/** Such as a broken workspace file or a control.db that cannot be written: all is then not well, whatever the cells say. */
export function hasErrorNotice({ notices }: Ledger): boolean {
  return notices.some(({ level }) => level === 'error');
}

/** Cells that are not current, with no job of their own and no fetch, republish or feed on its way to give them one. */
export function strandedCells({ members, cells }: Ledger): Cell[] {
  const moving = new Set([
    ...members.flatMap(({ name, activity }) => (activity === 'idle' ? [] : name)),
    ...cells.flatMap(({ repo, kind, activity }) => (kind === 'feed' && activity !== 'idle' ? repo : [])),
  ]);
  return cells.filter(
    ({ repo, state, activity }) => state !== 'current' && activity === 'idle' && !moving.has(repo),
  );
}
