import { changesByPath, commitOf } from '../../../electron/feeds/file-history.ts';
import { hotspots } from '../../../electron/lenses/hotspots.ts';
import { type Check, type Disagreement, UNEXPLAINED, exactOrExplained } from '../check.ts';
import { RENAMED_ON_A_BRANCH, findBranchRenames } from './branch-renames.ts';
import { plainLog } from './plain-log.ts';

export const hotspotsCheck: Check = {
  name: 'hotspots',
  against: 'git log --follow',
  run({ members, cached }) {
    const disagreements: Disagreement[] = [];
    let compared = 0;
    for (const member of members) {
      const { repo, gitDir, head } = member;
      const history = { commits: member.table('commits'), file_changes: member.table('file_changes') };
      const byPath = changesByPath(history);
      let hasBranchRename: ReturnType<typeof findBranchRenames> | undefined;

      for (const { path, revisions } of member.rows(hotspots)) {
        compared++;
        const followed = cached(`follow ${head} ${path}`, () =>
          plainLog(gitDir, '--follow', head, '--', path),
        );
        if (followed.length === revisions) continue;

        const changes = byPath.get(path) ?? [];
        const ours = new Set(changes.map((change) => commitOf(history, change).id));
        // Where git's walk first leaves the file: it must list exactly our commits up to there.
        const left = followed.findIndex(({ id }) => !ours.has(id));
        const [lastOwn] = followed[left - 1]?.changes ?? [];
        const names = [
          ...changes.map(({ pathThen }) => pathThen),
          ...followed.flatMap((one) => one.changes.map((change) => change.path)),
        ];
        let kind = UNEXPLAINED;
        if (left === revisions && lastOwn?.status === 'C')
          kind = 'git goes on into the file that this one was copied from';
        else if (left === revisions && lastOwn?.status === 'A')
          kind = 'git goes on into an earlier file of that path, which was renamed away';
        else if ((hasBranchRename ??= findBranchRenames(member))(names)) kind = RENAMED_ON_A_BRANCH;
        disagreements.push({ kind, example: `${repo} ${path}: ${revisions}, git ${followed.length}` });
      }
    }
    return exactOrExplained("files' revisions", compared, disagreements);
  },
};
