import type { Row, Value } from '../../shared/contract/lenses.ts';
import type { Fold, Folded, Key } from '../facts/define-fold.ts';
import { DigestSum } from '../facts/digest.ts';
import type { Database } from '../sqlite/database.ts';
import { deleteDerivedRows, openCellTable } from '../warehouse/derived-rows.ts';
import type { KeptRows } from './kept-rows.ts';
import type { Stamp } from './stamps.ts';

interface Cell {
  fold: Fold;
  repo: string;
  /** Of the stored rows that the fold's are compared with. With null they all go, unread. */
  before: Pick<Stamp, 'contentId' | 'rows' | 'summary'> | null;
  /** A copy of those rows, which is quicker to compare with. */
  kept: KeptRows | undefined;
  /** The keys that lose their rows unless the fold gave some. With null, every key. */
  replaced: Iterable<Key> | null;
}

export interface StagedRows extends Pick<Stamp, 'contentId' | 'rows' | 'summary'> {
  hasWrites: boolean;
  /** Call it in the transaction that writes the stamp. */
  write(): void;
  /** Brings the copy up to date. Call it once that transaction has committed. */
  updateKept(): void;
}

/** Compares a fold's rows with the stored ones, key by key, and stages those that differ. */
export function stageRows(
  db: Database,
  { fold, repo, before, kept, replaced }: Cell,
  { rows, summary }: Folded<Row>,
): StagedRows {
  const table = openCellTable(db, fold, repo);
  const stored = before && (kept ?? table);
  const { names } = table;
  const isSame = (a: Row, b: Row | undefined): boolean =>
    a === b || (b !== undefined && names.every((name) => isEqual(a[name], b[name])));
  const valuesOf = (key: Key, own: readonly Row[]): unknown => [
    key,
    own.map((row) => names.map((name) => row[name])),
  ];

  const sum = new DigestSum(before?.contentId);
  if (before !== null) sum.remove(before.summary);
  sum.add(summary ?? null);
  const shortened = new Map<Key, number>();
  const toKeep = new Map<Key, readonly Row[]>();
  let [count, hasWrites] = [before?.rows ?? 0, before === null];

  function compare(key: Key, now: readonly Row[]): void {
    const was = stored?.read(key) ?? [];
    let differs = now.length < was.length;
    if (differs) shortened.set(key, now.length);
    now.forEach((row, place) => {
      if (isSame(row, was[place])) return;
      table.stage(key, place, row);
      differs = true;
    });
    if (!differs) return;
    if (was.length > 0) sum.remove(valuesOf(key, was));
    if (now.length > 0) sum.add(valuesOf(key, now));
    count += now.length - was.length;
    hasWrites = true;
    if (kept) toKeep.set(key, now);
  }

  db.transaction(() => {
    const given = new Set<Key>();
    const keyOf = (fold.key ?? (() => '')) as (row: Row) => Key;
    for (const [key, own] of Array.isArray(rows) ? Map.groupBy(rows, keyOf) : adjacent(rows, keyOf)) {
      given.add(key);
      compare(key, own);
    }
    for (const key of new Set(replaced ?? stored?.keys())) if (!given.has(key)) compare(key, []);
  })();

  return {
    contentId: sum.id,
    rows: count,
    summary: summary ?? null,
    hasWrites,
    write() {
      if (before === null) deleteDerivedRows(db, fold, repo);
      if (hasWrites) table.commit(shortened);
    },
    updateKept: () => toKeep.forEach((own, key) => kept?.replace(key, own)),
  };
}

function isEqual(a: Value | undefined, b: Value | undefined): boolean {
  return (
    a === b ||
    (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at]))
  );
}

function* adjacent(rows: Iterable<Row>, keyOf: (row: Row) => Key): Generator<[Key, Row[]]> {
  let group: [Key, Row[]] | undefined;
  for (const row of rows) {
    if (group && group[0] !== keyOf(row)) {
      yield group;
      group = undefined;
    }
    (group ??= [keyOf(row), []])[1].push(row);
  }
  if (group) yield group;
}
