import type { Commit, RawTables } from '../../facts/raw-tables.ts';
import { skippedFiles } from '../../feeds/file-history.ts';
import { isProductCode } from '../../feeds/product-code.ts';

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
  /** Of the product code that it adds lines to, the file whose earlier commits were most often fixes. */
  mostFixed: { path: string; fixes: number; revisions: number; rate: number } | null;
  /** Earlier revisions of its most revised file. */
  revisions: number;
  /** Its author's earlier commits. */
  experience: number;
  isFix: boolean;
}

/** What has happened to a file so far. */
interface Past {
  path: string;
  folder: string;
  isProduct: boolean;
  fixes: number;
  revisions: number;
}

/** One for each commit that is not a merge, oldest first. */
export function measureCommits(input: Pick<RawTables, 'commits' | 'file_changes' | 'files'>): Measures[] {
  const skipped = skippedFiles(input);
  const pasts = new Map<number, Past>();
  const experience = new Map<string, number>();

  function pastOf(file: number, path: string): Past {
    const known = pasts.get(file);
    if (known?.path === path) return known;
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const past = {
      path,
      folder,
      isProduct: isProductCode(path),
      fixes: known?.fixes ?? 0,
      revisions: known?.revisions ?? 0,
    };
    pasts.set(file, past);
    return past;
  }

  const all: Measures[] = [];
  const folders = new Set<string>();
  let next = 0;
  input.commits.forEach((commit, index) => {
    const measures: Measures = {
      commit,
      files: 0,
      added: 0,
      productAdded: 0,
      deleted: 0,
      folders: 0,
      mostFixed: null,
      revisions: 0,
      experience: experience.get(commit.authorEmail) ?? 0,
      isFix: isFix(commit.subject),
    };
    folders.clear();
    for (
      let change = input.file_changes[next];
      change?.commit === index;
      change = input.file_changes[++next]
    ) {
      if (skipped.has(change.file)) continue;
      const past = pastOf(change.file, change.pathThen);
      const { path, fixes, revisions } = past;
      past.fixes += Number(measures.isFix);
      past.revisions++;
      measures.files++;
      measures.folders = folders.add(past.folder).size;
      measures.added += change.added ?? 0;
      measures.deleted += change.deleted ?? 0;
      measures.revisions = Math.max(measures.revisions, revisions);
      if (!change.added || !past.isProduct) continue;
      measures.productAdded += change.added;
      const rate = fixes / (revisions + PRIOR_REVISIONS);
      if (rate > (measures.mostFixed?.rate ?? 0)) measures.mostFixed = { path, fixes, revisions, rate };
    }
    if (commit.isMerge) return;
    experience.set(commit.authorEmail, measures.experience + 1);
    all.push(measures);
  });
  return all;
}
