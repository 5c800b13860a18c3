import type { ObjectReader } from '../git/read-blobs.ts';
import type { SpareThread } from './parser.ts';

/** What one republish reads from. */
export interface Source {
  repo: string;
  mirrorDir: string;
  /** Null for a repository with no commits. */
  head: string | null;
  objects: ObjectReader;
  /** For a reader that has the machine to itself. */
  spareThread?: SpareThread;
}
