import type { Commit, FileChange } from './raw-tables.ts';

/** One change of a file. */
export interface Revision {
  /** The commit's place in the history. */
  commit: number;
  atMs: number;
  authorEmail: string;
  /** How many files that commit changed. */
  files: number;
}

export interface CommitChanges {
  commit: Commit;
  /** Its place in the history. */
  ord: number;
  changes: FileChange[];
}

/** `commits` and `file_changes`, looked up and never held whole. A commit's place counts from 0, parents first. */
export interface History {
  length: number;
  head: Commit | undefined;
  commit(ord: number): Commit;
  /** The commits from this one to the head. */
  from(ord: number): Iterable<CommitChanges>;
  /** Oldest first and across renames: of the file that has this path at the head, or of the one that a change is to. */
  revisionsOf(file: string | FileChange): readonly Revision[];
  subjectsOf(revisions: readonly Revision[]): string[];
  /** Today's path of each file that a commit changed; null for one that is gone or skipped. */
  pathsIn(ord: number): readonly (string | null)[];
  /** Their latest name, and how many commits they have made that are no merges. */
  author(email: string): { name: string; commits: number };
}
