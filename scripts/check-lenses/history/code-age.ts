import { codeAge } from '../../../electron/lenses/code-age.ts';
import { type Check, type Disagreement, type Member, UNEXPLAINED, exactOrExplained } from '../check.ts';
import { git } from '../git.ts';
import { ignoredCommits, withoutIgnored } from './ignored.ts';
import { plainLog } from './plain-log.ts';
import { findSubtrees } from './subtrees.ts';

function explain({ gitDir, head }: Member, path: string, ours: string, theirs: string): string {
  if (git(gitDir, 'rev-list', '--no-walk', '--merges', theirs) !== '')
    return 'git names a merge, which has no changes of its own here';
  const simplified = git(gitDir, 'rev-list', head, '--', path);
  const full = git(gitDir, 'rev-list', '--full-history', head, '--', path);
  if (full.includes(ours) && !simplified.includes(ours))
    return 'git hides a change that a merge dropped, or that both sides made';
  return UNEXPLAINED;
}

export const codeAgeCheck: Check = {
  name: 'code_age',
  against: 'git log -1',
  run({ members, cached }) {
    const disagreements: Disagreement[] = [];
    let compared = 0;
    for (const member of members) {
      const { repo, gitDir, head } = member;
      const ignored = ignoredCommits(member);
      const subtrees = findSubtrees(member);
      for (const { path, last_changed_at, last_commit } of member.rows(codeAge)) {
        compared++;
        const last = cached(`last ${head} ${path}`, () =>
          git(gitDir, 'log', '-1', '--format=%H %ct', head, '--', path),
        );
        let [id = '', seconds] = last.split(' ');
        const subtree = subtrees.find(({ folder }) => path.startsWith(folder));
        if (subtree && git(gitDir, 'rev-parse', `${id}^@`).includes(subtree.tip)) {
          const own = path.slice(subtree.folder.length);
          [id = '', seconds] = (
            git(gitDir, 'log', '-1', '--format=%H %ct', subtree.tip, '--', own) || last
          ).split(' ');
        }
        if (ignored.has(id)) {
          const followed = cached(`follow ${head} ${path}`, () =>
            plainLog(gitDir, '--follow', head, '--', path),
          );
          // A copy's history starts with the copy.
          const own = followed.slice(
            0,
            followed.findIndex(({ changes }) => changes[0]?.status === 'C') + 1 || undefined,
          );
          id = withoutIgnored(own, ignored)[0]?.id ?? id;
          seconds = git(gitDir, 'log', '-1', '--format=%ct', id);
        }
        if (Date.parse(last_changed_at) === Number(seconds) * 1000) continue;
        disagreements.push({
          kind: explain(member, path, last_commit, id),
          example: `${repo} ${path}: ${last_commit.slice(0, 10)}, git ${id.slice(0, 10)}`,
        });
      }
    }
    return exactOrExplained('dates', compared, disagreements);
  },
};
