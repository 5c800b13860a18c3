import type { Member } from '../check.ts';
import { git } from '../git.ts';
import { plainLog } from './plain-log.ts';

export const RENAMED_ON_A_BRANCH =
  'renamed on one branch while another branch changed that path, which a walk in one line cannot follow';

/** Asks git alone whether a commit renamed one of these paths while a parallel commit changed one. */
export function findBranchRenames({ gitDir, head }: Member): (paths: Iterable<string>) => boolean {
  const touches = Map.groupBy(
    plainLog(gitDir, '-M', '--no-merges', head).flatMap(({ id, changes }) =>
      changes.flatMap(({ path, from }) =>
        (from === undefined ? [path] : [path, from]).map((name) => ({
          id,
          name,
          isRename: from !== undefined,
        })),
      ),
    ),
    ({ name }) => name,
  );
  const parallel = new Map<string, Set<string>>();
  function parallelTo(id: string): Set<string> {
    const list = (...options: string[]): Set<string> =>
      new Set(git(gitDir, 'rev-list', ...options, `${id}..${head}`).split('\n'));
    const found = parallel.get(id) ?? list().difference(list('--ancestry-path'));
    parallel.set(id, found);
    return found;
  }
  return (paths) => {
    const own = [...new Set(paths)].flatMap((path) => touches.get(path) ?? []);
    return own.some((one) => one.isRename && own.some((other) => parallelTo(one.id).has(other.id)));
  };
}
