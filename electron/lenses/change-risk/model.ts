import { plural } from '../../../shared/describe.ts';
import type { Measures } from './measures.ts';

interface Factor {
  name: string;
  value(measures: Measures): number;
  reason(measures: Measures): string;
}

/** A logistic model: a weight for each factor, and that factor's mean among the commits of the fit. */
export interface Model {
  intercept: number;
  factors: Record<string, { weight: number; mean: number }>;
}

/** In log-odds above an average commit. */
const WORTH_A_REASON = 0.15;

export const FACTORS: readonly Factor[] = [
  { name: 'added', value: (m) => Math.log1p(m.added), reason: (m) => `adds ${plural(m.added, 'line')}` },
  {
    name: 'productAdded',
    value: (m) => Math.log1p(m.productAdded),
    reason: (m) => `${plural(m.productAdded, 'line')} of product code`,
  },
  {
    name: 'deleted',
    value: (m) => Math.log1p(m.deleted),
    reason: (m) => `deletes ${plural(m.deleted, 'line')}`,
  },
  {
    name: 'folders',
    value: (m) => Math.log1p(m.folders),
    reason: (m) => `spans ${plural(m.folders, 'folder')}`,
  },
  {
    name: 'fixRate',
    value: (m) => m.mostFixed?.rate ?? 0,
    reason: ({ mostFixed: file }) =>
      `${file?.path} was fixed in ${file?.fixes} of its ${file?.revisions} earlier commits`,
  },
  { name: 'revisions', value: (m) => Math.log1p(m.revisions), reason: () => 'its files are young' },
  {
    name: 'experience',
    value: (m) => Math.log1p(m.experience),
    reason: (m) => `its author had ${plural(m.experience, 'earlier commit')}`,
  },
  { name: 'isFix', value: (m) => Number(m.isFix), reason: () => 'is itself a fix' },
];

/** The chance, in percent, that a later fix changes the commit's lines, and what raises it, the strongest first. */
export function assess(model: Model, measures: Measures): { score: number; reasons: string[] } {
  if (measures.commit.isIgnored) return { score: 0, reasons: ['is listed in .git-blame-ignore-revs'] };
  // No fix can be blamed on a commit that wrote no line.
  if (measures.added === 0) return { score: 0, reasons: [] };
  let logOdds = model.intercept;
  const raising: { factor: Factor; by: number }[] = [];
  for (const factor of FACTORS) {
    const { weight = 0, mean = 0 } = model.factors[factor.name] ?? {};
    const value = factor.value(measures);
    logOdds += weight * value;
    if (weight * (value - mean) >= WORTH_A_REASON) raising.push({ factor, by: weight * (value - mean) });
  }
  return {
    score: Math.round(100 / (1 + Math.exp(-logOdds))),
    reasons: raising.sort((a, b) => b.by - a.by).map(({ factor }) => factor.reason(measures)),
  };
}
