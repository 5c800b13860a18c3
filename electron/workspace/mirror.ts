import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { findAccessFault } from '../control/folder-access.ts';
import { digest } from '../facts/digest.ts';
import { GitError, runGit, runGitOnSource } from '../git/run-git.ts';
import { FetchError } from './fetch-error.ts';
import { type Mirror, readBoundary, readMirror, writeMirror } from './mirror-state.ts';
import { isDamaged, packIfDue, removeLeftovers } from './mirror-upkeep.ts';
import { type FetchLimits, type Reach, type SourceHead, exists, withSource } from './source.ts';
import type { WorkspaceMember } from './workspace.ts';

export { type Mirror, mirrorDir, readMirror } from './mirror-state.ts';
export { checkSource } from './source.ts';

// Whatever the source calls its branch, so that a rename there changes nothing here.
const BRANCH = 'tracked';
const REF = `refs/heads/${BRANCH}`;
const FETCH = [
  'fetch',
  // A fetch that reports progress is not taken for stalled.
  '--progress',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
  '--update-shallow',
];

const SHA256_LENGTH = 64;

interface Fetch extends SourceHead {
  reach: Reach;
}

type Fetched = Mirror & { notice?: string };

/** Brings the mirror to the source's branch. `notice` says that a damaged mirror was set aside. */
export function fetchMirror(
  member: WorkspaceMember,
  dir: string,
  source: SourceHead,
  limits: FetchLimits,
): Promise<Fetched> {
  return withSource(member, limits, (reach) =>
    updateOrClone(member, dir, { ...source, reach }).catch((error: unknown) => {
      for (const folder of [dir, beside(dir, '.cloning'), beside(dir, '.damaged')]) requireAccess(folder);
      throw error;
    }),
  );
}

async function updateOrClone({ name }: WorkspaceMember, dir: string, fetch: Fetch): Promise<Fetched> {
  const before = await readMirror(dir);
  if (before !== null) {
    // An empty mirror, or one of the other hash function, has nothing to build on.
    if (before.head === null || before.head.length !== fetch.head?.length) return clone(dir, fetch);
    try {
      return await updateDespiteLocks(dir, fetch, before.boundary !== null);
    } catch (error) {
      if (!(error instanceof GitError && (await isDamaged(dir, REF, error, fetch.reach)))) throw error;
    }
  }
  if (!(await exists(dir))) return clone(dir, fetch);
  // To git, a file that it may not read looks damaged.
  requireAccess(dir);

  // If the damage is the source's, this clone fails too, and the mirror stays.
  const aside = beside(dir, '.damaged');
  const mirror = await clone(dir, fetch, aside);
  return {
    ...mirror,
    notice: `The mirror of ${name} was damaged and is cloned anew. The old one is in ${aside}.`,
  };
}

function requireAccess(dir: string): void {
  const fault = findAccessFault(dir);
  if (fault !== null) throw new FetchError(fault.cause, fault.remedy);
}

async function updateDespiteLocks(dir: string, fetch: Fetch, isShallow: boolean): Promise<Mirror> {
  try {
    return await update(dir, fetch, isShallow);
  } catch (error) {
    const removed = await removeLeftovers(dir);
    if (!(error instanceof GitError && removed.some((name) => name.endsWith('.lock')))) throw error;
    return update(dir, fetch, isShallow);
  }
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

async function update(dir: string, { reach, branch, head }: Fetch, isShallow: boolean): Promise<Mirror> {
  const mirror: Mirror = { head, branch, boundary: null };
  if (head !== null) {
    const refspec = `+${branch === null ? 'HEAD' : `refs/heads/${branch}`}:${REF}`;
    // From a source that is itself shallow, this takes all that it has.
    const deepen = isShallow ? ['--unshallow'] : [];
    await runGitOnSource([...FETCH, ...deepen, '--', reach.address, refspec], { ...reach, gitDir: dir });
    // The branch may have moved again since it was listed.
    mirror.head = await readHead(dir);
    const boundary = await readBoundary(dir);
    if (boundary.length > 0) mirror.boundary = digest(boundary.join());
  }
  await writeMirror(dir, mirror);
  await packIfDue(dir, reach);
  return mirror;
}

/** A branch that has just moved is a file of its own. Git is asked only if it is packed, or in a reftable. */
async function readHead(dir: string): Promise<string> {
  const loose = await readFile(join(dir, REF), 'utf8').catch(() => '');
  if (/^[\da-f]{40,64}\n$/.test(loose)) return loose.trim();
  return (await runGit(dir, ['rev-parse', '--verify', `${REF}^{commit}`])).toString().trim();
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
