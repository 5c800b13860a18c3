import type { Cell, Ledger, LedgerChange } from './contract/ledger.ts';

/** The ledger after a change. Members and cells that it leaves alone keep their identity. */
export function applyLedgerChange(before: Ledger, { memberNames, ...change }: LedgerChange): Ledger {
  const members = new Map([...before.members, ...change.members].map((member) => [member.name, member]));
  const cells = new Map(memberNames.map((name) => [name, new Map<string, Cell>()]));
  for (const cell of [...before.cells, ...change.cells]) cells.get(cell.repo)?.set(cell.name, cell);
  return {
    ...change,
    members: memberNames.flatMap((name) => members.get(name) ?? []),
    cells: [...cells.values()].flatMap((ofMember) => [...ofMember.values()]),
  };
}
