import { z } from 'zod';
import { comparePaths } from '../facts/compare-paths.ts';
import { type RowOf, defineLens } from '../facts/define-fold.ts';
import type { History } from '../facts/history.ts';
import { whyNoRows } from '../feeds/file-history.ts';
import { isProductCode } from '../feeds/product-code.ts';

const columns = {
  path_a: 'path',
  path_b: 'path',
  shared: 'integer',
  degree: 'integer',
  revisions_a: 'integer',
  revisions_b: 'integer',
  product: 'boolean',
} as const;

const MAX_FILES = 1000;

interface Partner {
  shared: number;
  /** The first commit that they share. */
  since: number;
}

function pairOf({ path_a, path_b }: { path_a: string; path_b: string }): string {
  return JSON.stringify([path_a, path_b]);
}

function degreeOf(shared: number, revisionsA: number, revisionsB: number): number {
  return Math.floor((200 * shared) / (revisionsA + revisionsB));
}

/** The other files of these commits. */
function partnersIn(history: History, commits: readonly number[], path: string): Map<string, Partner> {
  const partners = new Map<string, Partner>();
  for (const commit of commits) {
    const paths = history.pathsIn(commit);
    paths.forEach((other, at) => {
      if (other === null || other === path || paths.indexOf(other) < at) return;
      const partner = partners.get(other);
      if (partner) partner.shared += 1;
      else partners.set(other, { shared: 1, since: commit });
    });
  }
  return partners;
}

export const changeCoupling = defineLens({
  name: 'change_coupling',
  version: 3,
  question: 'What changes together?',
  howToRead:
    'Degree is the percentage of their commits that two files share, and a high one between distant files points to a hidden dependency; pairs of product code come first.',
  inputs: ['commits', 'file_changes', 'files'],
  params: z.object({
    max_files: z.int().min(2).max(MAX_FILES).default(30),
    min_shared: z.int().min(1).default(5),
    min_degree: z.int().min(0).max(100).default(30),
  }),
  columns,
  // When the two were first changed together: the commit, and then the second file's place in it.
  hidden: { met: 'integer' },
  key: pairOf,
  // By degree alone, five commits of five would outrank sixty of seventy.
  order: ['product DESC, degree * shared DESC', 'path_a, met'],
  per: 'file',
  problem: {
    means: 'pairs of product files with a degree of 50 or more',
    threshold: { column: 'degree', from: 50, severeFrom: 80 },
    among: 'product',
  },
  fold({ files, history }, { max_files, min_shared, min_degree, fixtures }, earlier) {
    const commitsOf = (path: string): number[] => [
      ...new Set(
        history
          .revisionsOf(path)
          .filter((revision) => revision.files <= max_files && !revision.isIgnored)
          .map(({ commit }) => commit),
      ),
    ];
    const counts = new Map<string, number>();
    const countOf = (path: string): number =>
      counts.get(path) ?? (counts.set(path, commitsOf(path).length).get(path) as number);
    const paths = new Set(files.filter(({ skipped }) => skipped === null).map(({ path }) => path));

    const rows: (RowOf<typeof columns> & { met: number })[] = [];
    for (const path of paths) {
      const commits = commitsOf(path);
      if (commits.length < min_shared) continue;
      for (const [other, { shared, since }] of partnersIn(history, commits, path)) {
        // The other file has at least the commits that they share, which rules most pairs out unread.
        if (shared < min_shared || degreeOf(shared, commits.length, shared) < min_degree) continue;
        const [path_a, path_b] = comparePaths(path, other) < 0 ? [path, other] : [other, path];
        if (path_a === other && paths.has(other)) continue;
        const [revisions_a, revisions_b] = [countOf(path_a), countOf(path_b)];
        const degree = degreeOf(shared, revisions_a, revisions_b);
        if (degree < min_degree) continue;
        const product = isProductCode(path_a, fixtures) && isProductCode(path_b, fixtures);
        const met = since * MAX_FILES + history.pathsIn(since).indexOf(path_b);
        rows.push({ path_a, path_b, shared, degree, revisions_a, revisions_b, product, met });
      }
    }
    const outdated = earlier
      .rows()
      .filter(({ path_a, path_b }) => earlier.paths.has(path_a) || earlier.paths.has(path_b));
    return {
      rows,
      alsoReplaces: outdated.map(pairOf),
      whyEmpty: whyNoRows(
        history,
        `No two files share ${min_shared} commits at a degree of ${min_degree} or more.`,
      ),
    };
  },
});
