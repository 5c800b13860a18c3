import { languageOf } from '../../../electron/languages/languages.ts';
import { type Measures, measureCommits } from '../../../electron/lenses/change-risk/measures.ts';
import { FACTORS, type Model } from '../../../electron/lenses/change-risk/model.ts';
import type { Context } from '../check.ts';
import { ignoredCommits } from '../history/ignored.ts';
import { blameFix } from './blame.ts';
import { fitLogistic } from './logistic.ts';

/** Which of a fix's lines lay blame. The model is fitted on both and judged on each. */
export const LABELLINGS = ['any file', 'source files'] as const;

export interface Labelled {
  repo: string;
  commits: Measures[];
  fixes: number;
  /** The commits that wrote a line which a later fix changed. */
  inducing: Record<(typeof LABELLINGS)[number], Set<string>>;
}

/** The members that have commits of both kinds: the others can be neither learnt from nor judged. */
export function labelMembers({ members, cached }: Context): Labelled[] {
  return members
    .map(({ repo, gitDir, head, history }): Labelled => {
      // These score 0 without the model, and would flatter it.
      const ignored = ignoredCommits({ gitDir, head });
      const commits = [...measureCommits(history)].filter(({ commit }) => !ignored.has(commit.id));
      const fixes = commits.filter(({ isFix }) => isFix).map(({ commit }) => commit.id);
      const blamed = fixes.flatMap((fix) =>
        Object.entries(cached(`blame ${fix}`, () => blameFix(gitDir, fix))),
      );
      const inducing = {
        'any file': new Set(blamed.flatMap(([, ids]) => ids)),
        'source files': new Set(blamed.flatMap(([path, ids]) => (languageOf(path) ? ids : []))),
      };
      return { repo, commits, fixes: fixes.length, inducing };
    })
    .filter(({ commits, inducing }) =>
      LABELLINGS.every(
        (name) => new Set(commits.map(({ commit }) => inducing[name].has(commit.id))).size === 2,
      ),
    );
}

export function fitModel(members: readonly Labelled[]): Model {
  const groups = members.flatMap(({ commits, inducing }) => {
    // A commit that adds nothing scores 0 without the model.
    const examples = commits
      .filter(({ added }) => added > 0)
      .map((measures) => ({ id: measures.commit.id, values: FACTORS.map(({ value }) => value(measures)) }));
    return LABELLINGS.map((name) =>
      examples.map(({ id, values }) => ({ values, isPositive: inducing[name].has(id) })),
    );
  });
  const round = (value = 0): number => Number(value.toFixed(3));
  const [intercept, ...weights] = fitLogistic(groups);
  const all = groups.flat();
  const factors = FACTORS.map(({ name }, index) => {
    const mean = all.reduce((sum, { values }) => sum + (values[index] as number), 0) / all.length;
    return [name, { weight: round(weights[index]), mean: round(mean) }] as const;
  });
  return { intercept: round(intercept), factors: Object.fromEntries(factors) };
}
