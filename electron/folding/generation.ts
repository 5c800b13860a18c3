import type { Fold } from '../facts/define-fold.ts';
import { digest } from '../facts/digest.ts';

/** What a generation is a hash of. */
export interface Basis {
  version: number;
  params: Record<string, unknown>;
  epoch: number;
  /** Content ids by table; null for a feed with no rows built. */
  inputs: Record<string, string | null>;
  /** For each table that is read across members, one id for all of theirs. */
  across: Record<string, string>;
}

/** What the engine knows and the warehouse does not. */
export interface Terms {
  repo: string;
  params: Record<string, unknown>;
  epoch: number;
  /** The workspace's members, in order of name. */
  members: readonly string[];
}

export type ContentLookup = (repo: string, table: string) => string | null;

export function basisOf(
  fold: Fold,
  { repo, params, epoch, members }: Terms,
  contentOf: ContentLookup,
): Basis {
  const tables = [...fold.inputs, ...fold.feeds.map((feed) => feed.name)];
  const ofAll = (table: string): string =>
    digest(
      members
        .flatMap((member) => {
          const id = contentOf(member, table);
          return id === null ? [] : `${member}:${id}`;
        })
        .join(),
    );
  return {
    version: fold.version,
    params,
    epoch,
    inputs: Object.fromEntries(tables.map((table) => [table, contentOf(repo, table)])),
    across: Object.fromEntries(fold.across.map((table) => [table, ofAll(table)])),
  };
}

export function generationOf(basis: Basis): string {
  return digest(JSON.stringify(basis));
}
