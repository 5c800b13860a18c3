import { z } from 'zod';
import { type RowOf, defineLens } from '../facts/define-fold.ts';
import { whyNoRows } from '../feeds/file-history.ts';
import { isProductCode, productFirst } from '../feeds/product-code.ts';

const columns = {
  path_a: 'path',
  path_b: 'path',
  shared: 'integer',
  degree: 'integer',
  revisions_a: 'integer',
  revisions_b: 'integer',
  product: 'boolean',
} as const;

interface Tracked {
  path: string;
  /** Its place in order of path. */
  rank: number;
  /** For each commit of it that counts, all the listed files of that commit. */
  commits: Tracked[][];
  /** Commits shared with the file whose partners are being counted. */
  shared: number;
}

export const changeCoupling = defineLens({
  name: 'change_coupling',
  version: 2,
  question: 'What changes together?',
  howToRead:
    'Degree is the percentage of their commits that two files share, and a high one between distant files points to a hidden dependency; pairs of product code come first.',
  inputs: ['commits', 'file_changes', 'files'],
  params: z.object({
    max_files: z.int().min(2).max(1000).default(30),
    min_shared: z.int().min(1).default(5),
    min_degree: z.int().min(0).max(100).default(30),
  }),
  columns,
  fold(input, { max_files, min_shared, min_degree }) {
    const tracked = new Map<string, Tracked>(
      input.files
        .filter(({ skipped }) => skipped === null)
        .map(({ path }, rank) => [path, { path, rank, commits: [], shared: 0 }]),
    );
    for (const changes of Map.groupBy(input.file_changes, (change) => change.commit).values()) {
      if (changes.length > max_files) continue;
      const files: Tracked[] = [];
      for (const { atHead, path } of changes) {
        const file = atHead ? tracked.get(path) : undefined;
        if (!file || files.includes(file)) continue;
        files.push(file);
        file.commits.push(files);
      }
    }

    const rows: RowOf<typeof columns>[] = [];
    for (const a of tracked.values()) {
      if (a.commits.length < min_shared) continue;
      const partners: Tracked[] = [];
      for (const files of a.commits)
        for (const b of files) if (b.rank > a.rank && b.shared++ === 0) partners.push(b);
      for (const b of partners) {
        const { shared } = b;
        b.shared = 0;
        const [revisions_a, revisions_b] = [a.commits.length, b.commits.length];
        const degree = Math.floor((200 * shared) / (revisions_a + revisions_b));
        if (shared >= min_shared && degree >= min_degree)
          rows.push({
            path_a: a.path,
            path_b: b.path,
            shared,
            degree,
            revisions_a,
            revisions_b,
            product: isProductCode(a.path) && isProductCode(b.path),
          });
      }
    }
    // By degree alone, five commits of five would outrank sixty of seventy.
    rows.sort((a, b) => productFirst(a, b) || b.degree * b.shared - a.degree * a.shared);
    return {
      rows,
      whyEmpty: whyNoRows(
        input,
        `No two files share ${min_shared} commits at a degree of ${min_degree} or more.`,
      ),
    };
  },
});
