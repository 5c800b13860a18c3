import type { Fixtures } from '../../facts/define-fold.ts';
import type { History } from '../../facts/history.ts';
import type { Commit, FileChange } from '../../facts/raw-tables.ts';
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
  /** Its place in the history. */
  ord: number;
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

/** One for each commit from `first` on that is not a merge, oldest first. */
export function* measureCommits(history: History, first = 0, fixtures?: Fixtures): Generator<Measures, void> {
  const pasts = new Map<number, Past>();
  const experience = experienceBefore(history, first);

  function countBefore(change: FileChange): Pick<Past, 'fixes' | 'revisions'> {
    const earlier = first === 0 ? [] : history.revisionsOf(change).filter(({ commit }) => commit < first);
    return {
      fixes: first === 0 ? 0 : history.subjectsOf(earlier).filter(isFix).length,
      revisions: earlier.length,
    };
  }

  function pastOf(change: FileChange): Past {
    const { file, pathThen: path } = change;
    const known = pasts.get(file);
    if (known?.path === path) return known;
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const { fixes, revisions } = known ?? countBefore(change);
    const past = { path, folder, isProduct: isProductCode(path, fixtures), fixes, revisions };
    pasts.set(file, past);
    return past;
  }

  const folders = new Set<string>();
  for (const { commit, ord, changes } of history.from(first)) {
    const author = history.identify(commit.authors[0]);
    const measures: Measures = {
      commit,
      ord,
      files: 0,
      added: 0,
      productAdded: 0,
      deleted: 0,
      folders: 0,
      mostFixed: null,
      revisions: 0,
      experience: experience.get(author) ?? 0,
      isFix: isFix(commit.subject),
    };
    folders.clear();
    for (const change of changes) {
      if (change.skipped) continue;
      const past = pastOf(change);
      const { path, fixes, revisions } = past;
      if (!commit.isIgnored || revisions === 0) {
        past.fixes += Number(measures.isFix);
        past.revisions++;
      }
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
    if (commit.isMerge) continue;
    experience.set(author, measures.experience + 1);
    yield measures;
  }
}

/** For each author of a commit from `first` on, their earlier commits that are no merges. */
function experienceBefore(history: History, first: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { commit } of first === 0 ? [] : history.from(first)) {
    const author = history.identify(commit.authors[0]);
    counts.set(author, (counts.get(author) ?? history.contributor(author).commits) - Number(!commit.isMerge));
  }
  return counts;
}
