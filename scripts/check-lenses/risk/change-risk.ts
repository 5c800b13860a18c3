import { changeRisk } from '../../../electron/lenses/change-risk.ts';
import type { Measures } from '../../../electron/lenses/change-risk/measures.ts';
import { assess } from '../../../electron/lenses/change-risk/model.ts';
import type { Check, Outcome } from '../check.ts';
import { git } from '../git.ts';
import { LABELLINGS, fitModel, labelMembers } from './labels.ts';
import { auc } from './logistic.ts';

/** The baseline, over all files, straight from git. */
function linesAdded(gitDir: string, head: string): Record<string, number> {
  const entries = git(gitDir, 'log', '--no-merges', '--shortstat', '-M', '--format=@%H', head)
    .split('@')
    .slice(1);
  return Object.fromEntries(
    entries.map((entry) => [entry.split('\n')[0], Number(/(\d+) insertion/.exec(entry)?.[1] ?? 0)]),
  );
}

export const riskCheck: Check = {
  name: 'change_risk',
  against: 'git blame of later fixes, each member judged by weights fitted on the others',
  run(context) {
    const labelled = labelMembers(context);
    if (labelled.length < 2)
      return {
        agreement: ['not run: it takes two members with fixes to blame'],
        disagreements: [],
        passed: false,
      };

    const judged = labelled.flatMap((one) => {
      const member = context.members.find(
        ({ repo }) => repo === one.repo,
      ) as (typeof context.members)[number];
      const model = fitModel(labelled.filter((other) => other !== one));
      const stored = new Map(member.rows(changeRisk).map(({ commit, score }) => [commit, score]));
      const added = context.cached(`added ${member.head}`, () => linesAdded(member.gitDir, member.head));
      return LABELLINGS.map((labelling) => {
        const aucOf = (score: (measures: Measures) => number | undefined): number =>
          auc(
            one.commits.map((m) => ({
              score: score(m) ?? 0,
              isPositive: one.inducing[labelling].has(m.commit.id),
            })),
          );
        return {
          repo: one.repo,
          labelling,
          leftOut: aucOf((measures) => assess(model, measures).score),
          shipped: aucOf(({ commit }) => stored.get(commit.id)),
          baseline: aucOf(({ commit }) => added[commit.id]),
        };
      });
    });

    const commits = labelled.reduce((sum, one) => sum + one.commits.length, 0);
    const fixes = labelled.reduce((sum, one) => sum + one.fixes, 0);
    const outcome: Outcome = {
      agreement: [`${commits} commits of ${labelled.length} members, labelled from ${fixes} fixes`],
      disagreements: judged
        .filter(({ leftOut, baseline }) => leftOut <= baseline)
        .map(({ repo, labelling, leftOut, baseline }) => ({
          kind: `no better than lines added, by blame in ${labelling}`,
          example: `${repo}: ${leftOut.toFixed(3)} against ${baseline.toFixed(3)}`,
        })),
      passed: true,
    };
    for (const [labelling, own] of Map.groupBy(judged, (one) => one.labelling)) {
      const mean = (key: 'leftOut' | 'shipped' | 'baseline'): number =>
        own.reduce((sum, one) => sum + one[key], 0) / own.length;
      outcome.agreement.push(
        `mean AUC by blame in ${labelling}: ${mean('leftOut').toFixed(3)} left out of the fit, ${mean('baseline').toFixed(3)} for lines added, ${mean('shipped').toFixed(3)} with the shipped weights`,
      );
      outcome.passed &&= mean('leftOut') > mean('baseline');
    }
    return outcome;
  },
};
