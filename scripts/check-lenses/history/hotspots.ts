import { hotspots } from '../../../electron/lenses/hotspots.ts';
import { changesByPath, type Check, type Disagreement, UNEXPLAINED, exactOrExplained } from '../check.ts';
import { RENAMED_ON_A_BRANCH, findBranchRenames } from './branch-renames.ts';
import { ignoredCommits, withoutIgnored } from './ignored.ts';
import { plainLog } from './plain-log.ts';
import { findSubtrees } from './subtrees.ts';

/** Where `--follow` passes to another file, by git's own account of the whole commit. Up to there it must list our commits. */
function explainDeparture(
  gitDir: string,
  followed: ReturnType<typeof plainLog>,
  ours: ReadonlySet<string>,
): string | undefined {
  const renamesIn = (id: string): { path: string; from?: string }[] =>
    plainLog(gitDir, '-M', '--diff-filter=R', '--no-walk', id)[0]?.changes ?? [];
  for (const { id, changes } of followed) {
    const [{ status, path, from } = { status: '', path: '' }] = changes;
    if (!ours.has(id)) {
      const wasRenamed = status === 'D' && renamesIn(id).some((rename) => rename.from === path);
      return wasRenamed ? 'git goes on into an earlier file of that path, which was renamed away' : undefined;
    }
    if (status === 'C') return 'git goes on into the file that this one was copied from';
    if (status === 'R' && !renamesIn(id).some((rename) => rename.path === path && rename.from === from))
      return 'git takes a look-alike for its source, which git log -M pairs with another file';
  }
  return undefined;
}

export const hotspotsCheck: Check = {
  name: 'hotspots',
  against: 'git log --follow',
  run({ members, cached }) {
    const disagreements: Disagreement[] = [];
    let compared = 0;
    for (const member of members) {
      const { repo, gitDir, head } = member;
      const byPath = changesByPath(member);
      const ignored = ignoredCommits(member);
      const subtrees = findSubtrees(member);
      const follow = (from: string, path: string): ReturnType<typeof plainLog> =>
        cached(`follow ${from} ${path}`, () => plainLog(gitDir, '--follow', from, '--', path));
      let hasBranchRename: ReturnType<typeof findBranchRenames> | undefined;

      for (const { path, revisions } of member.rows(hotspots)) {
        compared++;
        const followed = follow(head, path);
        // `--follow` stops at a subtree merge, so it is asked again from the imported history's tip.
        const oldest = followed.at(-1)?.changes[0];
        const first = oldest?.from ?? oldest?.path ?? path;
        const subtree = subtrees.find(({ folder }) => first.startsWith(folder));
        if (subtree && oldest?.status !== 'A')
          followed.push(...follow(subtree.tip, first.slice(subtree.folder.length)));
        const theirs = withoutIgnored(followed, ignored).length;
        if (theirs === revisions) continue;

        const changes = byPath.get(path) ?? [];
        const ours = new Set(changes.map((change) => member.history.commit(change.commit).id));
        const names = changes.map(({ pathThen }) => pathThen);
        disagreements.push({
          kind:
            explainDeparture(gitDir, followed, ours) ??
            ((hasBranchRename ??= findBranchRenames(member))(names) ? RENAMED_ON_A_BRANCH : UNEXPLAINED),
          example: `${repo} ${path}: ${revisions}, git ${theirs}`,
        });
      }
    }
    return exactOrExplained("files' revisions", compared, disagreements);
  },
};
