import type { Author } from './authors.ts';
import type { Commit, FileChange } from './raw-tables.ts';

/** One change of a file. That of an ignored commit is none, unless it is the file's first. */
export interface Revision {
  /** The commit's place in the history. */
  commit: number;
  atMs: number;
  /** The people who wrote it, as `identify` gives them. Bots and agents are left out. */
  people: readonly string[];
  isIgnored: boolean;
  /** How many files that commit changed. */
  files: number;
}

/** All that one person, bot or agent did, under any of their addresses. */
export interface Contributor {
  /** The latest. */
  name: string;
  /** Their own, without merges. */
  commits: number;
  /** The latest date of a commit that names them as a person. */
  lastAtMs: number;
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
  /** The first address of the person, which is the same for all of theirs. */
  identify(author: Author): string;
  contributor(identity: string): Contributor;
}
