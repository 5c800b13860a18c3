import type { Cell, Ledger, Member } from '../../shared/contract/ledger.ts';
import { describeWork, failingMembers, shortCommit } from '../../shared/describe.ts';
import { describeHeadline } from '../../shared/snapshot-report.ts';
import { formatDuration } from '../../shared/time.ts';
import { table } from './table.ts';
import { printable } from './terminal.ts';

const MARKS: Record<Cell['state'], string> = { current: '●', stale: '◐', missing: '○', failed: '✕' };
const MAX_REASONS = 20;

export function headline(ledger: Ledger): string {
  return `${ledger.workspace}: ${describeHeadline(ledger)}`;
}

/** Git's messages seldom end with a full stop. */
export function errorAndRemedy({ error, remedy }: Member): string {
  return [error?.replace(/(?<![.!?])$/, '.'), remedy].filter(Boolean).join(' ');
}

/** With no engine, nothing catches up by itself. */
function chainLines(ledger: Ledger): string[] {
  const { chain, cells, takenAt } = ledger;
  const doing = `${describeWork(ledger, Date.parse(takenAt))}.`;
  if (chain.state !== 'offline') return [doing];
  if (chain.hold !== null) return [doing, 'No engine is running.'];
  const isBehind = cells.some(({ state }) => state !== 'current');
  return [isBehind ? `${doing} To catch up, run: nornir-console sync` : doing];
}

export function ledgerText(ledger: Ledger): string {
  const nowMs = Date.parse(ledger.takenAt);
  const ago = (time: string | null): string =>
    time === null ? 'never' : `${formatDuration(nowMs - Date.parse(time))} ago`;
  const byMember = Map.groupBy(ledger.cells, (cell) => cell.repo);
  const marks = (repo: string, kind: Cell['kind']): string =>
    (byMember.get(repo) ?? []).flatMap((cell) => (cell.kind === kind ? MARKS[cell.state] : [])).join('');

  const trouble = [
    ...ledger.notices.map(({ level, text }) => `${level}: ${text}`),
    ...failingMembers(ledger).map((member) => {
      const seen = member.checkedAt === null ? 'never reached' : `last reached ${ago(member.checkedAt)}`;
      return `${member.name} (${seen}): ${printable(errorAndRemedy(member))}`;
    }),
  ];
  // One line for the cells of a member that are behind for the same reason.
  const behind = Map.groupBy(
    ledger.cells.filter(({ state }) => state !== 'current'),
    ({ repo, state, reason }) => JSON.stringify([repo, state, reason]),
  );
  const reasons = [...behind.values()]
    .sort((a, b) => Number(b[0]?.state === 'failed') - Number(a[0]?.state === 'failed'))
    .map(([cell, ...others]) =>
      cell === undefined
        ? ''
        : `${MARKS[cell.state]} ${cell.key}${others.length > 0 ? ` and ${others.length} more` : ''}: ${cell.state}. ${printable(cell.reason ?? '')}`,
    );

  return [
    [headline(ledger), ...chainLines(ledger), ...trouble].join('\n'),
    ledger.members.length === 0
      ? 'It has no members. Add a [repos.NAME] table to the workspace file.'
      : table(
          ['member', 'head', 'checked', 'feeds', 'lenses'],
          ledger.members.map(({ name, head, checkedAt }) => [
            name,
            head === null ? '-' : shortCommit(head),
            ago(checkedAt),
            marks(name, 'feed'),
            marks(name, 'lens'),
          ]),
        ),
    [
      ...reasons.slice(0, MAX_REASONS),
      ...(reasons.length > MAX_REASONS ? ['… and more: see --json.'] : []),
    ].join('\n'),
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}
