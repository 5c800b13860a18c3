import { changesByPath, commitOf } from '../../../electron/feeds/file-history.ts';
import { hotspots } from '../../../electron/lenses/hotspots.ts';
import { type Check, type Disagreement, UNEXPLAINED, exactOrExplained } from '../check.ts';
import { plainLog } from './plain-log.ts';

export const hotspotsCheck: Check = {
  name: 'hotspots',
  against: 'git log --follow',
  run({ members, cached }) {
    const disagreements: Disagreement[] = [];
    let compared = 0;
    for (const member of members) {
      const { repo, gitDir, head } = member;
      for (const { path, revisions } of member.rows(hotspots)) {
        compared++;
        const followed = cached(`follow ${head} ${path}`, () =>
          plainLog(gitDir, '--follow', head, '--', path),
        );
        if (followed.length === revisions) continue;
        disagreements.push({
          kind: UNEXPLAINED,
          example: `${repo} ${path}: ${revisions}, git ${followed.length}`,
        });
      }
    }
    return exactOrExplained("files' revisions", compared, disagreements);
  },
};
