import type { Result } from '../../shared/contract.ts';
import { MAX_LISTED } from '../../shared/contract/coderoom.ts';
import { ConsoleError } from '../../shared/errors.ts';
import type { FileChange } from '../facts/raw-tables.ts';
import { followHistory } from '../folding/follow-history.ts';
import { readHistory } from '../folding/read-history.ts';
import { type DiffLimits, readCommitText, readDiff } from '../git/read-diff.ts';
import { type Database, openDatabase } from '../sqlite/database.ts';
import { FollowedFiles } from '../warehouse/followed-files.ts';
import { type Publication, readPublication } from '../warehouse/publication.ts';
import { findCommit } from '../warehouse/stored-history.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import type { QueryContext } from './query-context.ts';

/** A window draws every line that it is sent, so a file that is cut short is asked for by itself. */
const COMMIT_LIMITS: DiffLimits = { files: MAX_LISTED, linesPerFile: 400, characters: 150_000 };
const FILE_LIMITS: DiffLimits = { files: 2, linesPerFile: 5000, characters: 500_000 };

export function requireCommit(
  db: Database,
  repo: string,
  commit: string,
): { publication: Publication; ord: number } {
  const [publication, ord] = [readPublication(db, repo), findCommit(db, repo, commit)];
  if (publication === null || ord === undefined)
    throw new ConsoleError('usage', `The history of ${repo} holds no commit ${commit}.`);
  return { publication, ord };
}

/** While the chain is behind, the renames are followed here, and forgotten again. */
function withRenames<T>(db: Database, publication: Publication, read: (derived: Database) => T): T {
  if (new FollowedFiles(db, publication.repo).readState()?.sequence === publication.sequence) return read(db);
  const derived = openDatabase('', WAREHOUSE_MIGRATIONS);
  try {
    followHistory({ raw: db, derived }, publication, 0);
    return read(derived);
  } finally {
    derived.close();
  }
}

export function readRenamed(db: Database, repo: string, path: string): string | null {
  const publication = readPublication(db, repo);
  if (publication === null) return null;
  const file = withRenames(db, publication, (derived) =>
    new FollowedFiles(derived, repo).readKin(path),
  ).findLast((stay) => stay.path === path && stay.continues !== null)?.stored;
  return file?.atHead ? file.today : null;
}

export async function readCommitDiff(
  { warehouse, dataDir }: QueryContext,
  repo: string,
  commit: string,
  paths: string[] | undefined,
): Promise<Result<'coderoom.diff'>> {
  // So git is only ever given an id that it has printed itself.
  requireCommit(warehouse, repo, commit);
  const mirror = mirrorDir(dataDir, repo);
  const { parent, body } = await readCommitText(mirror, commit);
  const limits = paths === undefined ? COMMIT_LIMITS : FILE_LIMITS;
  return { body, ...(await readDiff(mirror, { base: parent, head: commit, paths }, limits)) };
}

/** A commit's largest changes, each under its file's path of today. */
export function readCommitFiles(db: Database, repo: string, commit: string): Result<'coderoom.commit'> {
  const { publication, ord } = requireCommit(db, repo, commit);
  const changes = withRenames(db, publication, (derived) => {
    const [first] = readHistory({ raw: db, derived }, repo).from(ord);
    return first?.changes ?? [];
  });
  const sizeOf = ({ added, deleted }: FileChange): number => (added ?? 0) + (deleted ?? 0);
  const largest = changes.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_LISTED);
  return {
    total: changes.length,
    files: largest.map(({ path, atHead, added, deleted }) => ({ path, atHead, added, deleted })),
  };
}
