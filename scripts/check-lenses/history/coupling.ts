import { changeCoupling } from '../../../electron/lenses/change-coupling.ts';
import {
  changesByPath,
  type Check,
  type Disagreement,
  type Member,
  UNEXPLAINED,
  exactOrExplained,
} from '../check.ts';
import { RENAMED_ON_A_BRANCH, findBranchRenames } from './branch-renames.ts';
import { ignoredCommits } from './ignored.ts';
import { plainLog } from './plain-log.ts';
import { findSubtrees } from './subtrees.ts';

/** Each commit's files under today's paths. It walks the log as one line, and knows nothing of branches. */
function commitsOfFiles({ gitDir, head }: Member, maxFiles: number): Map<string, Set<string>> {
  const ignored = ignoredCommits({ gitDir, head });
  const subtrees = findSubtrees({ gitDir, head });
  const today = new Map<string, string | null>();
  const commits = new Map<string, Set<string>>();
  for (const { id, changes } of plainLog(gitDir, '-M', '--no-merges', '--topo-order', head)) {
    const folder = subtrees.find((subtree) => subtree.commits.has(id))?.folder ?? '';
    const named = changes.map(({ path: own, from }) => {
      const path = folder + own;
      return { path, from: from && folder + from, now: today.has(path) ? today.get(path) : path };
    });
    for (const { path, from } of named) if (from !== undefined) today.set(path, null);
    for (const { from, now = null } of named) if (from !== undefined) today.set(from, now);
    if (changes.length > maxFiles || ignored.has(id)) continue;
    for (const { now } of named) if (now) commits.set(now, (commits.get(now) ?? new Set<string>()).add(id));
  }
  return commits;
}

export const couplingCheck: Check = {
  name: 'change_coupling',
  against: 'a plain count over git log',
  run({ members, params }) {
    const { max_files, min_shared, min_degree } = params(changeCoupling);
    const disagreements: Disagreement[] = [];
    let compared = 0;
    for (const member of members) {
      const commits = commitsOfFiles(member, max_files);
      const files = member.table('files').flatMap(({ path, skipped }) => {
        const own = commits.get(path);
        return skipped === null && own && own.size >= min_shared ? [{ path, own }] : [];
      });
      const theirs = new Map<string, string>();
      files.forEach((a, index) => {
        for (const b of files.slice(index + 1)) {
          const shared = a.own.intersection(b.own).size;
          const degree = Math.floor((100 * shared) / ((a.own.size + b.own.size) / 2));
          if (shared >= min_shared && degree >= min_degree)
            theirs.set(`${a.path}\0${b.path}`, `${shared} at ${degree}`);
        }
      });
      const ours = new Map(
        member
          .rows(changeCoupling)
          .map((row) => [`${row.path_a}\0${row.path_b}`, `${row.shared} at ${row.degree}`]),
      );
      const byPath = changesByPath(member);
      const namesOf = (path: string): string[] => (byPath.get(path) ?? []).map(({ pathThen }) => pathThen);
      let hasBranchRename: ReturnType<typeof findBranchRenames> | undefined;
      for (const pair of new Set([...ours.keys(), ...theirs.keys()])) {
        compared++;
        if (ours.get(pair) === theirs.get(pair)) continue;
        hasBranchRename ??= findBranchRenames(member);
        disagreements.push({
          kind: pair.split('\0').map(namesOf).some(hasBranchRename) ? RENAMED_ON_A_BRANCH : UNEXPLAINED,
          example: `${member.repo} ${pair.replace('\0', ' and ')}: ${ours.get(pair) ?? 'unlisted'}, git ${theirs.get(pair) ?? 'unlisted'}`,
        });
      }
    }
    return exactOrExplained('pairs', compared, disagreements);
  },
};
