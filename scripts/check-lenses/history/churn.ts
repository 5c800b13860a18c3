import { churn } from '../../../electron/lenses/churn.ts';
import { type Check, type Disagreement, type Member, UNEXPLAINED, exactOrExplained } from '../check.ts';
import { git } from '../git.ts';
import { peopleByCommit } from './people.ts';

interface Week {
  added: number;
  deleted: number;
  ids: string[];
}

/** Git names the ISO week itself. */
function countWeeks({ gitDir, head }: Member): Record<string, Week> {
  const format = ['--format=@%cd %H', '--date=format-local:%G-W%V'];
  const log = git(gitDir, 'log', '--numstat', '-M', ...format, head);
  const weeks: Record<string, Week> = {};
  for (const entry of log.split(/^@/m).slice(1)) {
    const [header = '', ...files] = entry.split('\n');
    const week = (weeks[header.slice(0, 8)] ??= { added: 0, deleted: 0, ids: [] });
    week.ids.push(header.slice(9));
    for (const [added, deleted] of files.map((line) => line.split('\t'))) {
      week.added += Number(added) || 0;
      week.deleted += Number(deleted) || 0;
    }
  }
  return weeks;
}

export const churnCheck: Check = {
  name: 'churn',
  against: 'git log --numstat',
  run({ members, cached }) {
    const disagreements: Disagreement[] = [];
    let compared = 0;
    for (const member of members) {
      const theirs = cached(`weeks ${member.head}`, () => countWeeks(member));
      const people = peopleByCommit(member);
      const ours = new Map(member.rows(churn).map((row) => [row.week, row]));
      for (const week of new Set([...ours.keys(), ...Object.keys(theirs)])) {
        compared++;
        const { ids = [], ...lines } = theirs[week] ?? { added: 0, deleted: 0 };
        const authors = new Set(ids.flatMap((id) => people.get(id) ?? [])).size;
        const [a, b] = [ours.get(week), { commits: ids.length, authors, ...lines }];
        const samePeople = a && a.commits === b.commits && a.authors === b.authors;
        if (samePeople && a.added === b.added && a.deleted === b.deleted) continue;
        const isSkipped = samePeople && a.added + a.deleted + a.skipped_lines === b.added + b.deleted;
        disagreements.push({
          kind: isSkipped ? 'equal once the lines of skipped files (skipped_lines) are added' : UNEXPLAINED,
          example: `${member.repo} ${week}: +${a?.added} -${a?.deleted} by ${a?.authors}, git ${JSON.stringify(b)}`,
        });
      }
    }
    return exactOrExplained('weeks', compared, disagreements);
  },
};
