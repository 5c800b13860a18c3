import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { HOUR_MS } from '../../shared/time.ts';
import { asOptions } from '../git/environment.ts';
import { type BackgroundOptions, GitError, runGit, runGitUpkeep } from '../git/run-git.ts';

const LEFTOVER = /\.lock$|\.keep$|^tmp_|^\.tmp-|\.temp\.|^gc\.(pid|log)$/;
const FOLDERS_WITH_LEFTOVERS = ['.', 'refs/heads', 'reftable', 'objects', 'objects/info', 'objects/pack'];

/** Loose objects are spread over 256 folders, and about 200 of them fill this many. */
const MOST_LOOSE_FOLDERS = 140;
const MOST_PACKS = 50;
// Short, since what was force-pushed away and is too young to drop is packed again, and counts as new.
const GC_OPTIONS = asOptions({ 'gc.pruneExpire': '1.hour.ago' });

/** Real histories hold malformed dates and modes. They are the source's, and a new clone would have them too. */
const MALFORMED = /^(error|warning) in (commit|tree|tag|blob) /;
/** The bit of fsck's exit status for an object that is missing. */
const FSCK_MISSING = 2;

/** Failures after which a mirror proved sound. A source that fails alike at each poll then costs one check an hour. */
const disproved = new LRUCache<string, true>({ max: 1000, ttl: HOUR_MS });

const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/**
 * Gives the names that it removed. One engine has the data folder and it fetches a member once at a time, so any lock
 * here is a dead git's.
 */
export async function removeLeftovers(dir: string): Promise<string[]> {
  const removed: string[] = [];
  for (const folder of FOLDERS_WITH_LEFTOVERS) {
    for (const name of await list(join(dir, folder))) {
      if (!LEFTOVER.test(name)) continue;
      await rm(join(dir, folder, name), { recursive: true, force: true, maxRetries: 3 });
      removed.push(name);
    }
  }
  return removed;
}

/** The size of its packs, which is nearly that of the mirror. What cannot be read counts as nothing. */
export async function packedBytes(dir: string): Promise<number> {
  const folder = join(dir, 'objects/pack');
  const files = await Promise.all(
    (await list(folder)).map((name) => stat(join(folder, name)).catch(() => null)),
  );
  return files.reduce((sum, file) => sum + (file?.size ?? 0), 0);
}

/** Loose objects take twenty times the room, and packing them is cheap, as it walks no history. A gc joins the packs. */
export async function packIfDue(dir: string, options: BackgroundOptions): Promise<void> {
  const [folders, packs] = await Promise.all([list(join(dir, 'objects')), list(join(dir, 'objects/pack'))]);
  const manyLoose = folders.filter((name) => name.length === 2).length >= MOST_LOOSE_FOLDERS;
  const manyPacks = packs.filter((name) => name.endsWith('.pack')).length >= MOST_PACKS;
  if (!manyLoose && !manyPacks) return;
  try {
    await removeLeftovers(dir);
    await runGitUpkeep(
      dir,
      manyPacks ? [...GC_OPTIONS, 'gc'] : ['maintenance', 'run', '--task=loose-objects'],
      options,
    );
    await runGitUpkeep(dir, ['prune-packed'], options);
  } catch {
    // The fetch has succeeded all the same, and the next one tries again.
  }
}

/** After a failed fetch, whose words may be the source's or a bad line's. Only the mirror's own files decide. */
export async function isDamaged(
  dir: string,
  ref: string,
  failure: GitError,
  options: BackgroundOptions,
): Promise<boolean> {
  const quick = await complaintOf(runGit(dir, ['rev-list', '--max-count=1', '--objects', '--quiet', ref]));
  if (quick !== null) return true;
  // Counts of bytes differ from one try to the next, and are no part of the cause.
  const key = `${dir}\n${failure.message.replace(/\b\d+\b/g, '')}`;
  if (!failure.suggestsDamage || disproved.has(key)) return false;

  const takeLine = (line: string): boolean => MALFORMED.test(line);
  const thorough = await complaintOf(
    runGitUpkeep(dir, ['fsck', '--progress', '--no-dangling'], { ...options, takeLine }),
  );
  if (thorough !== null && (thorough.suggestsDamage || (Number(thorough.status) & FSCK_MISSING) !== 0))
    return true;
  disproved.set(key, true);
  return false;
}

/** Null if git succeeded. One that was killed has found nothing, and its failure is thrown on. */
function complaintOf(git: Promise<unknown>): Promise<GitError | null> {
  return git.then(
    () => null,
    (error: unknown) => {
      if (error instanceof GitError && error.status !== null) return error;
      throw error;
    },
  );
}
