import type { Result } from '../../shared/contract.ts';
import { MAX_LISTED } from '../../shared/contract/coderoom.ts';
import { ConsoleError } from '../../shared/errors.ts';
import type { FileChange } from '../facts/raw-tables.ts';
import { followHistory } from '../folding/follow-history.ts';
import { readHistory } from '../folding/read-history.ts';
import { type Database, openDatabase } from '../sqlite/database.ts';
import { FollowedFiles } from '../warehouse/followed-files.ts';
import { readPublication } from '../warehouse/publication.ts';
import { findCommit } from '../warehouse/stored-history.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';

/** A commit's largest changes, each under its file's path of today. */
export function readCommitFiles(db: Database, repo: string, commit: string): Result<'coderoom.commit'> {
  const [publication, ord] = [readPublication(db, repo), findCommit(db, repo, commit)];
  if (publication === null || ord === undefined)
    throw new ConsoleError('usage', `The history of ${repo} holds no commit ${commit}.`);

  // While the chain is behind, the renames are followed here, and forgotten again.
  const isFollowed = new FollowedFiles(db, repo).readState()?.sequence === publication.sequence;
  using scratch = new DisposableStack();
  const derived = isFollowed
    ? db
    : scratch.adopt(openDatabase('', WAREHOUSE_MIGRATIONS), (temporary) => temporary.close());
  if (!isFollowed) followHistory({ raw: db, derived }, publication, 0);

  const [{ changes } = { changes: [] }] = readHistory({ raw: db, derived }, repo).from(ord);
  const sizeOf = ({ added, deleted }: FileChange): number => (added ?? 0) + (deleted ?? 0);
  const largest = changes.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_LISTED);
  return {
    total: changes.length,
    files: largest.map(({ path, atHead, added, deleted }) => ({ path, atHead, added, deleted })),
  };
}
