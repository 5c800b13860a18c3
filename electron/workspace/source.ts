import { access, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SECOND_MS } from '../../shared/time.ts';
import { askHead } from '../git/ask-head.ts';
import { type SourceOptions, runGitOnSource } from '../git/run-git.ts';
import { FetchError, toFetchError } from './fetch-error.ts';
import type { WorkspaceMember } from './workspace.ts';

/** Where a source's tracked branch stands. `head` is null with no commits, `branch` also for a detached HEAD. */
export interface SourceHead {
  head: string | null;
  branch: string | null;
}

export interface FetchLimits {
  /** How long git may go without progress. */
  timeoutMs: number;
  signal?: AbortSignal;
}

const BRANCHES_NAMED = 20;

/** A source may take long to prepare a first clone, but not to name its head. */
function limitOfListing(timeoutMs: number): number {
  return Math.min(timeoutMs, Math.max(30 * SECOND_MS, timeoutMs / 20));
}

export function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}

async function addressOf({ git, path }: WorkspaceMember): Promise<string> {
  if (path !== null && (await exists(path))) return path;
  if (git !== null) return git;
  throw new FetchError(`${path} does not exist`, await remedyForMissing(path ?? ''));
}

/** Each of these paths looks right to whoever wrote it. */
async function remedyForMissing(path: string): Promise<string> {
  if (process.platform !== 'win32' && /\\|\/[a-z]:\//i.test(path))
    return 'It is written as a Windows path. One with "/" that starts from the workspace file works on every system.';
  if (/\$[{\w]|%\w+%/.test(path)) return 'A path takes no variables. Write ~ for your home folder.';
  if ((await exists(path.normalize('NFC'))) || (await exists(path.normalize('NFD'))))
    return 'The disk stores its accents in another Unicode form. Copy the name from a listing of its folder.';
  return 'Correct its path in the workspace file, or add a git address.';
}

/** What each git that talks to one source is run with. */
export type Reach = SourceOptions & { address: string };

/** Does `work` on the member's address, and words any failure for the operator. */
export async function withSource<T>(
  member: WorkspaceMember,
  { timeoutMs, signal }: FetchLimits,
  work: (reach: Reach) => Promise<T>,
): Promise<T> {
  const address = await addressOf(member);
  try {
    return await work({ address, signal, stallMs: timeoutMs });
  } catch (error) {
    if (signal?.aborted) throw new FetchError('The fetch was stopped', 'The next poll tries again.');
    throw toFetchError(error, address);
  }
}

/**
 * Asks the source for its head, as a rule with one git, and downloads no object. `emptyDir` is the place for an empty
 * repository to ask from. Without one, git asks for all of the source's refs.
 */
export function checkSource(
  member: WorkspaceMember,
  limits: FetchLimits,
  emptyDir?: string,
): Promise<SourceHead> {
  return withSource(member, { ...limits, timeoutMs: limitOfListing(limits.timeoutMs) }, async (reach) => {
    const options = { ...reach, gitDir: emptyDir && (await ensureEmptyRepository(emptyDir)) };
    const list = async (...args: string[]): Promise<SourceHead> =>
      chooseHead(await runGitOnSource(['ls-remote', ...args], options), member.branch);
    if (member.branch !== null) return list('--heads', '--', reach.address);
    const answer = emptyDir === undefined ? 'unknown' : await askHead(options);
    if (answer === 'unborn') return list('--heads', '--', reach.address);
    return answer === 'unknown' ? list('--symref', '--', reach.address, 'HEAD', 'refs/heads/*') : answer;
  });
}

/** The least that git takes for one: see gitrepository-layout(5). Git writes nothing to it. */
async function ensureEmptyRepository(dir: string): Promise<string> {
  if (await exists(join(dir, 'objects'))) return dir;
  await mkdir(join(dir, 'refs'), { recursive: true, mode: 0o700 });
  // Appended, so that one member's poll never empties the file under another's git.
  await writeFile(join(dir, 'HEAD'), 'ref: refs/heads/none\n', { flag: 'a' });
  await mkdir(join(dir, 'objects'), { recursive: true });
  return dir;
}

function chooseHead(listing: string, wanted: string | null): SourceHead {
  const branches = new Map(
    Array.from(listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm), ([, head = '', name = '']) => [name, head]),
  );
  const head = wanted === null ? /^(\w+)\tHEAD$/m.exec(listing)?.[1] : branches.get(wanted);
  if (head !== undefined) {
    return { head, branch: wanted ?? /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null };
  }

  const [first] = branches;
  if (first === undefined) return { head: null, branch: wanted };
  // `git init --bare` and a push of another name leave HEAD pointing at nothing.
  if (wanted === null && branches.size === 1) return { head: first[1], branch: first[0] };

  const more = branches.size > BRANCHES_NAMED ? `, and ${branches.size - BRANCHES_NAMED} more` : '';
  const problem =
    wanted === null ? 'The source has no default branch' : `The source has no branch "${wanted}"`;
  throw new FetchError(
    `${problem}. It has: ${[...branches.keys()].slice(0, BRANCHES_NAMED).join(', ')}${more}`,
    "Set the member's branch in the workspace file to one of those.",
  );
}
