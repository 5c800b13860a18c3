import type { Fold } from '../facts/define-fold.ts';
import type { Work } from '../jera/live-job.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** One feed or lens of one member. A job on it means "make this cell current". */
export interface CellRef extends Work {
  fold: Fold;
}

/** No generation, so that a push finds the job that is already waiting. */
export function keyOf(workspace: Pick<Workspace, 'name' | 'lenses'>, repo: string, fold: Fold): string {
  const params = Object.entries(workspace.lenses[fold.name]?.overrides ?? {})
    .map(([name, value]) => `${name}=${String(value)}`)
    .sort();
  return [fold.kind, workspace.name, repo, fold.name, ...(params.length > 0 ? [params.join(',')] : [])].join(
    ':',
  );
}

/** Each member's chain, in order. */
export function chainsOf(workspace: Workspace, folds: readonly Fold[]): Map<string, CellRef[]> {
  return new Map(
    workspace.members.map(({ name: repo }) => [
      repo,
      folds.map((fold) => ({ key: keyOf(workspace, repo, fold), kind: fold.kind, repo, fold })),
    ]),
  );
}

/** Names a cell whatever its parameters. */
export function cellId(repo: string, name: string): string {
  return `${repo}:${name}`;
}

export function readsFeed(reader: Fold, feed: Fold): boolean {
  return reader.feeds.some(({ name }) => name === feed.name);
}
