import type { ObjectReader } from '../git/read-blobs.ts';

/** What one republish reads from. */
export interface Source {
  repo: string;
  mirrorDir: string;
  /** Null for a repository with no commits. */
  head: string | null;
  objects: ObjectReader;
}
