import type { Cell, Ledger, Member } from './contract/ledger.ts';
import { formatCount, plural, shortCommit } from './describe.ts';

/** A member or a cell that differs between two ledgers. A side is null where it did not exist. */
export interface Difference {
  repo: string;
  /** Null for the member itself. */
  name: string | null;
  change: (typeof CHANGES)[number];
  before: Cell['state'] | 'ok' | 'error' | null;
  after: Difference['before'];
  detail: string;
}

/** In the order in which an operator wants them. */
export const CHANGES = ['staler', 'fresher', 'changed', 'added', 'removed', 'pushed', 'refolded'] as const;

const STALENESS: Record<Cell['state'], number> = { current: 0, stale: 1, missing: 2, failed: 3 };

/** What matters between two ledgers: times of polls and places in the queue do not. */
export function compareLedgers(before: Ledger, after: Ledger): Difference[] {
  const members = pair(before.members, after.members, (member) => member.name).flatMap(compareMembers);
  const oneSided = new Set(members.filter((m) => m.before === null || m.after === null).map((m) => m.repo));
  const cells = pair(before.cells, after.cells, (cell) => `${cell.name}:${cell.repo}`)
    .flatMap(compareCells)
    .filter(({ repo }) => !oneSided.has(repo));
  return [...members, ...cells].sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change));
}

type Pair<T> = [T, T] | [T, undefined] | [undefined, T];

function pair<T>(before: T[], after: T[], idOf: (item: T) => string): Pair<T>[] {
  const [olds, news] = [before, after].map((list) => new Map(list.map((item) => [idOf(item), item])));
  return [
    ...after.map((item) => [olds?.get(idOf(item)), item] as Pair<T>),
    ...before.filter((item) => !news?.has(idOf(item))).map((item): Pair<T> => [item, undefined]),
  ];
}

function compareMembers([old, now]: Pair<Member>): Difference[] {
  const health = (member?: Member): Difference['before'] =>
    member ? (member.error === null ? 'ok' : 'error') : null;
  const sides = { repo: (now ?? old).name, name: null, before: health(old), after: health(now) };
  if (!old) return [{ ...sides, change: 'added', detail: now.error ?? now.source }];
  if (!now) return [{ ...sides, change: 'removed', detail: old.source }];
  const found: Difference[] = [];
  if (old.error !== now.error) {
    const change = old.error === null ? 'staler' : now.error === null ? 'fresher' : 'changed';
    found.push({ ...sides, change, detail: now.error ?? `Was: ${old.error}` });
  }
  if (old.head !== now.head) {
    const detail = [old.head, now.head].map((head) => shortCommit(head ?? 'none')).join(' → ');
    found.push({ ...sides, change: 'pushed', detail });
  }
  return found;
}

function compareCells([old, now]: Pair<Cell>): Difference[] {
  const { repo, name } = now ?? old;
  const sides = { repo, name, before: old?.state ?? null, after: now?.state ?? null };
  if (!old || !now) return [{ ...sides, change: now ? 'added' : 'removed', detail: '' }];
  const detail = now.reason ?? (old.reason === null ? '' : `Was: ${old.reason}`);
  if (old.state !== now.state)
    return [{ ...sides, change: STALENESS[now.state] > STALENESS[old.state] ? 'staler' : 'fresher', detail }];
  if (old.reason !== now.reason) return [{ ...sides, change: 'changed', detail }];
  if (old.foldedGeneration === now.foldedGeneration) return [];
  const rows = plural(now.rows ?? 0, 'row');
  return [
    {
      ...sides,
      change: 'refolded',
      detail: old.rows === now.rows ? rows : `${formatCount(old.rows ?? 0)} → ${rows}`,
    },
  ];
}
