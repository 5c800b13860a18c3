import { languageOf } from '../../republish/extract/languages.ts';
import type { Commit, RawTables } from '../../warehouse/raw-tables.ts';
import { isSidePath, isTestPath } from '../../feeds/test-path.ts';

const FIX = /\b(fix(e[sd]|ing)?|(bug|hot)fix(es)?|bugs?|regression|crash(es)?)\b/i;
/** Added to a file's revisions, so that one fix in two is not taken for a habit. */
const PRIOR_REVISIONS = 5;

export function isFix(subject: string): boolean {
  return FIX.test(subject);
}

/** What could be known of a commit when it was made. Skipped files play no part. */
export interface Measures {
  commit: Commit;
  files: number;
  added: number;
  /** Of `added`, those in source files that are not tests, examples or benchmarks. */
  productAdded: number;
  deleted: number;
  folders: number;
  /** Of the files that it adds lines to, the one whose earlier commits were most often fixes. */
  mostFixed: { path: string; fixes: number; revisions: number; rate: number } | null;
  /** Earlier revisions of its most revised file. */
  revisions: number;
  /** Its author's earlier commits. */
  experience: number;
  isFix: boolean;
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** One for each commit that is not a merge, oldest first. */
export function measureCommits(input: Pick<RawTables, 'commits' | 'file_changes' | 'files'>): Measures[] {
  const skipped = new Set(input.files.filter((file) => file.skipped !== null).map(({ path }) => path));
  const byCommit = Map.groupBy(
    input.file_changes.filter(({ path }) => !skipped.has(path)),
    (change) => change.commit,
  );
  const pasts = new Map<number, { fixes: number; revisions: number }>();
  const experience = new Map<string, number>();
  const product = new Map<string, boolean>();
  const isProduct = (path: string): boolean => {
    if (!product.has(path))
      product.set(path, languageOf(path) !== null && !isTestPath(path) && !isSidePath(path));
    return product.get(path) === true;
  };

  return input.commits.flatMap((commit, index) => {
    if (commit.isMerge) return [];
    const changes = byCommit.get(index) ?? [];
    const measures: Measures = {
      commit,
      files: changes.length,
      added: 0,
      productAdded: 0,
      deleted: 0,
      folders: new Set(changes.map(({ pathThen }) => folderOf(pathThen))).size,
      mostFixed: null,
      revisions: 0,
      experience: experience.get(commit.authorEmail) ?? 0,
      isFix: isFix(commit.subject),
    };
    experience.set(commit.authorEmail, measures.experience + 1);
    for (const { file, pathThen: path, added, deleted } of changes) {
      const { fixes, revisions } = pasts.get(file) ?? { fixes: 0, revisions: 0 };
      pasts.set(file, { fixes: fixes + Number(measures.isFix), revisions: revisions + 1 });
      measures.deleted += deleted ?? 0;
      measures.revisions = Math.max(measures.revisions, revisions);
      if (!added) continue;
      measures.added += added;
      if (isProduct(path)) measures.productAdded += added;
      const rate = fixes / (revisions + PRIOR_REVISIONS);
      if (rate > (measures.mostFixed?.rate ?? 0)) measures.mostFixed = { path, fixes, revisions, rate };
    }
    return measures;
  });
}
