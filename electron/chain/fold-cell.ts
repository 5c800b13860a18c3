import type { Row } from '../../shared/contract/lenses.ts';
import type { Fold } from '../facts/define-fold.ts';
import { digest } from '../facts/digest.ts';
import type { RawTable } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { deleteDerivedRows, readDerivedRows, replaceDerivedRows } from '../warehouse/derived-tables.ts';
import { type Publication, readPublication } from '../warehouse/publication.ts';
import { createRawReader } from '../warehouse/raw-reader.ts';
import { type Basis, type Terms, basisOf, generationOf } from './generation.ts';
import { type Stamp, deleteStamps, holdsRows, readStamp, writeStamp } from './stamps.ts';

export interface FoldTask extends Terms {
  name: string;
  startedAtMs: number;
}

export interface FoldOutcome {
  status: 'done' | 'skipped';
  reason: string | null;
  /** The cell's stamp as the warehouse now has it. */
  stamp: Stamp | null;
}

type RawReader = Pick<ReturnType<typeof createRawReader>, 'read'>;

/** Returns the function that makes one cell current. It belongs on a worker thread. */
export function createFolder(
  db: Database,
  raw: RawReader = createRawReader(db),
): (fold: Fold, task: FoldTask) => FoldOutcome {
  // The last rows of each feed. A member's lenses run one after another, so they mostly find theirs here.
  const lastRows = new Map<string, { contentId: string | null; epoch: number; rows: Row[] }>();

  const readFeed = (feed: Fold['feeds'][number], { repo, epoch }: Terms, contentId: string | null): Row[] => {
    const last = lastRows.get(feed.name);
    const isKept = last?.contentId === contentId && last.epoch === epoch;
    const rows = isKept ? last.rows : readDerivedRows(db, feed, repo);
    lastRows.set(feed.name, { contentId, epoch, rows });
    return rows;
  };
  const readTables = (tables: readonly RawTable[], repo: string): object =>
    Object.fromEntries(tables.map((table) => [table, raw.read(table, repo)]));

  // One read transaction, so that the inputs are exactly those that the generation names.
  const read = db.transaction(
    (fold: Fold, task: FoldTask): FoldOutcome | { basis: Basis; input: object; before: Stamp | null } => {
      const { repo } = task;
      const readers = fold.across.length > 0 ? [repo, ...task.members] : [repo];
      const publications = new Map<string, Publication | null>(
        readers.map((name) => [name, readPublication(db, name)]),
      );
      const stamp = readStamp(db, repo, fold.name);
      const skip = (reason: string): FoldOutcome => ({ status: 'skipped', reason, stamp });
      if (!publications.get(repo)) return skip(`${repo} has not been published.`);

      const basis = basisOf(
        fold,
        task,
        (member, table) =>
          publications.get(member)?.contents[table]?.id ?? readStamp(db, member, table)?.contentId ?? null,
      );
      const unbuilt = fold.feeds.find((feed) => basis.inputs[feed.name] === null);
      if (unbuilt !== undefined) return skip(`Its feed ${unbuilt.name} has no rows yet.`);
      // Nothing derived may outlive a Repopulate, so no lens is built on a feed's rows from before it.
      const outdated = fold.feeds.find((feed) => readStamp(db, repo, feed.name)?.basis.epoch !== task.epoch);
      if (outdated !== undefined) return skip(`Its feed ${outdated.name} has not been rebuilt yet.`);
      if (stamp?.generation === generationOf(basis)) return skip('It was current already.');

      const published = task.members.filter((member) => publications.get(member));
      const input = {
        ...readTables(fold.inputs, repo),
        ...Object.fromEntries(
          fold.feeds.map((feed) => [feed.name, readFeed(feed, task, basis.inputs[feed.name] ?? null)]),
        ),
        ...(fold.across.length > 0 && {
          repo,
          members: published.map((member) => ({ repo: member, ...readTables(fold.across, member) })),
        }),
      };
      return { basis, input, before: stamp };
    },
  );

  return (fold, task) => {
    const startedAt = performance.now();
    const found = read(fold, task);
    if ('status' in found) return found;

    const { rows, whyEmpty } = fold.fold(found.input as never, task.params as never);
    const contentId = digest(JSON.stringify(rows));
    const stamp = db
      .transaction((): Stamp => {
        if (!holdsRows(found.before, contentId, task.epoch)) replaceDerivedRows(db, fold, task.repo, rows);
        const durationMs = Math.round(performance.now() - startedAt);
        const written: Stamp = {
          repo: task.repo,
          name: fold.name,
          generation: generationOf(found.basis),
          basis: found.basis,
          contentId,
          foldedAtMs: task.startedAtMs + durationMs,
          rows: rows.length,
          durationMs,
          whyEmpty: rows.length === 0 ? whyEmpty : null,
        };
        writeStamp(db, written);
        return written;
      })
      .immediate();
    if (fold.kind === 'feed') lastRows.set(fold.name, { contentId, epoch: task.epoch, rows });
    return { status: 'done', reason: null, stamp };
  };
}

/** Deletes these members' derived rows and their stamps, in one transaction. */
export function clearDerived(db: Database, folds: readonly Fold[], repos: readonly string[]): void {
  db.transaction(() => {
    for (const repo of repos) {
      for (const fold of folds) deleteDerivedRows(db, fold, repo);
      deleteStamps(db, repo);
    }
  }).immediate();
}
