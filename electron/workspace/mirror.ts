import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { digest } from '../facts/digest.ts';
import { GitError, runGit, runGitOnSource } from '../git/run-git.ts';
import { type Mirror, readBoundary, readMirror, writeMirror } from './mirror-state.ts';
import { type FetchLimits, type SourceHead, exists, withSource } from './source.ts';
import type { WorkspaceMember } from './workspace.ts';

export { type Mirror, mirrorDir, readMirror } from './mirror-state.ts';
export { checkSource } from './source.ts';

// Whatever the source calls its branch, so that a rename there changes nothing here.
const BRANCH = 'tracked';
const REF = `refs/heads/${BRANCH}`;
const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
  '--update-shallow',
];

const LEFTOVER = /\.lock$|\.keep$|^tmp_|^\.tmp-|^gc\.(pid|log)$/;
const FOLDERS_WITH_LEFTOVERS = ['.', 'refs/heads', 'objects', 'objects/info', 'objects/pack'];

const SHA256_LENGTH = 64;

interface Fetch extends SourceHead {
  address: string;
  signal: AbortSignal;
}

/** Brings the mirror to the source's branch. `notice` says that a damaged mirror was set aside. */
export function fetchMirror(
  member: WorkspaceMember,
  dir: string,
  source: SourceHead,
  limits: FetchLimits,
): Promise<Mirror & { notice?: string }> {
  return withSource(member, limits, async (address, signal) => {
    const fetch = { ...source, address, signal };
    const before = await readMirror(dir);
    if (before !== null) {
      // An empty mirror, or one of the other hash function, has nothing to build on.
      if (before.head === null || before.head.length !== source.head?.length) return clone(dir, fetch);
      try {
        await removeLeftovers(dir);
        return await update(dir, fetch, before.boundary !== null);
      } catch (error) {
        if (!(await blamesMirror(error, dir))) throw error;
      }
    }
    if (!(await exists(dir))) return clone(dir, fetch);

    // If the damage is the source's, this clone fails too, and the mirror stays.
    const aside = beside(dir, '.damaged');
    const mirror = await clone(dir, fetch, aside);
    return {
      ...mirror,
      notice: `The mirror of ${member.name} was damaged and is cloned anew. The old one is in ${aside}.`,
    };
  });
}

async function blamesMirror(error: unknown, dir: string): Promise<boolean> {
  if (!(error instanceof GitError)) return false;
  if (error.suggestsDamage && !error.message.includes('remote: ')) return true;
  return runGit(dir, ['rev-list', '--max-count=1', '--objects', '--quiet', REF]).then(
    () => false,
    (failure) => failure instanceof GitError,
  );
}

/** No member's name starts with a dot. */
function beside(dir: string, folder: string): string {
  return join(dirname(dir), folder, basename(dir));
}

/** Built to one side, so that a clone that fails or is killed leaves the mirror as it was. */
async function clone(dir: string, fetch: Fetch, keepOldIn?: string): Promise<Mirror> {
  const fresh = beside(dir, '.cloning');
  await remove(fresh);
  await mkdir(fresh, { recursive: true });
  try {
    const format = fetch.head?.length === SHA256_LENGTH ? 'sha256' : 'sha1';
    await runGit(fresh, [
      'init',
      '--bare',
      '--template=',
      `--initial-branch=${BRANCH}`,
      `--object-format=${format}`,
    ]);
    const mirror = await update(fresh, fetch, false);
    await remove(keepOldIn ?? dir);
    if (keepOldIn !== undefined) {
      await mkdir(dirname(keepOldIn), { recursive: true });
      await rename(dir, keepOldIn);
    }
    await rename(fresh, dir);
    return mirror;
  } finally {
    await remove(fresh);
  }
}

async function update(
  dir: string,
  { address, branch, head, signal }: Fetch,
  isShallow: boolean,
): Promise<Mirror> {
  const mirror: Mirror = { head, branch, boundary: null };
  if (head !== null) {
    const refspec = `+${branch === null ? 'HEAD' : `refs/heads/${branch}`}:${REF}`;
    // From a source that is itself shallow, this takes all that it has.
    const deepen = isShallow ? ['--unshallow'] : [];
    await runGitOnSource([...FETCH, ...deepen, '--', address, refspec], { mirrorDir: dir, signal });
    // The branch may have moved again since it was listed.
    mirror.head = (await runGit(dir, ['rev-parse', '--verify', `${REF}^{commit}`])).toString().trim();
    const boundary = await readBoundary(dir);
    if (boundary.length > 0) mirror.boundary = digest(boundary.join());
  }
  await writeMirror(dir, mirror);
  return mirror;
}

/** One engine has the data folder and it fetches a member once at a time, so any lock here is a dead git's. */
async function removeLeftovers(dir: string): Promise<void> {
  await Promise.all(
    FOLDERS_WITH_LEFTOVERS.map(async (folder) => {
      const names = await readdir(join(dir, folder)).catch(() => []);
      for (const name of names) if (LEFTOVER.test(name)) await remove(join(dir, folder, name));
    }),
  );
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
