import type { Member } from '../check.ts';
import { git } from '../git.ts';
import { plainLog } from './plain-log.ts';

export interface Subtree {
  /** The last commit of the history that was imported. */
  tip: string;
  folder: string;
  commits: Set<string>;
}

/** Histories that a merge imported under a folder, by the renames that git sees from their tip to that merge. */
export function findSubtrees({ gitDir, head }: Pick<Member, 'gitDir' | 'head'>): Subtree[] {
  const list = (...args: string[]): string[] => git(gitDir, 'rev-list', ...args).match(/[^\n]+/g) ?? [];
  const roots = new Map<string, Set<string>>();
  const subtrees: Subtree[] = [];
  for (const line of list('--parents', '--topo-order', '--reverse', head)) {
    const [id = '', ...parents] = line.split(' ');
    const [ours = new Set([id]), theirs] = parents.map((parent) => roots.get(parent));
    roots.set(id, theirs ? ours.union(theirs) : ours);
    if (!theirs?.isDisjointFrom(ours)) continue;
    const tip = parents[1] as string;
    // The log has an entry for each parent that the merge differs from.
    const renames = plainLog(gitDir, '-M', '-m', '--no-walk', id).at(-1)?.changes ?? [];
    const moves = renames.flatMap(({ path, from }) =>
      from && path.endsWith(`/${from}`) ? path.slice(0, -from.length) : [],
    );
    const files = git(gitDir, 'ls-tree', '-r', '--name-only', tip).split('\n').length;
    const [folder] = [...Map.groupBy(moves, (move) => move)].find(([, all]) => all.length > files / 2) ?? [];
    if (folder !== undefined) subtrees.push({ tip, folder, commits: new Set(list(tip)) });
  }
  return subtrees;
}
