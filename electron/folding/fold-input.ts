import type { Fold } from '../facts/define-fold.ts';
import type { HeadTable } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { readChangedPaths } from '../warehouse/stored-files.ts';
import type { Tables } from './member-memory.ts';
import { type HistoryReader, wholeHistory } from './read-history.ts';

/** The republish that a cell's stored rows were folded from. */
export interface Position {
  sequence: number;
  commits: number;
}

export function readsHistory({ inputs }: Fold): boolean {
  return inputs.includes('commits') || inputs.includes('file_changes');
}

/** The files whose rows in a fold that goes by file may have changed since. */
export function changedFiles(
  raw: Database,
  repo: string,
  since: Position,
  history: HistoryReader | null,
  windowsMs: readonly number[],
): Set<string> {
  const paths = new Set(readChangedPaths(raw, repo, since.sequence));
  if (history?.head === undefined || history.length === since.commits) return paths;
  for (const { changes } of history.from(since.commits))
    for (const { path, atHead } of changes) if (atHead) paths.add(path);
  if (since.commits === 0) return paths;

  // The head has moved: commits leave or enter the windows, and a file with no revision counts as changed at the head.
  const headsMs = [history.commit(since.commits - 1).committedAtMs, history.head.committedAtMs];
  const crossed = windowsMs.flatMap((ms) =>
    history.pathsBetween(Math.min(...headsMs) - ms, Math.max(...headsMs) - ms),
  );
  return paths.union(new Set([...crossed, ...history.unrevisedPaths()]));
}

/** A member's own raw tables, as the fold declares them. With `paths`, those of the head hold only these files. */
export function rawInput(
  fold: Fold,
  {
    tables,
    publication,
    history,
  }: { tables: Tables; publication: Publication; history: HistoryReader | null },
  paths: ReadonlySet<string> | null,
): object {
  const ofHead = fold.inputs
    .filter((table): table is HeadTable => table !== 'commits' && table !== 'file_changes')
    .map(
      (table) =>
        [
          table,
          paths ? tables.readPaths(table, publication, paths) : tables.read(table, publication),
        ] as const,
    );
  return { ...Object.fromEntries(ofHead), ...(history && (fold.per ? { history } : wholeHistory(history))) };
}
