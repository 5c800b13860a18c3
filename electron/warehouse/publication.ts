/** A (table, member)'s snapshot id, and the member's head when it last moved. */
export interface TableSnapshot {
  id: string;
  head: string | null;
}

/** What a member's raw tables were last written from. */
export interface Publication {
  repo: string;
  /** Null for a repository with no commits. */
  head: string | null;
  /** Of the member's settings, the extractors' versions and a shallow mirror's boundary. */
  fingerprint: string;
  partialHistory: boolean;
  /** By raw table. */
  snapshots: Record<string, TableSnapshot>;
}
