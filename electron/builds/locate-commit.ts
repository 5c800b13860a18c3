import { ConsoleError } from '../../shared/errors.ts';
import { GitError, runGit, runGitOnSource } from '../git/run-git.ts';
import { type FetchLimits, withSource } from '../workspace/source.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';

export interface CountedCommit {
  commit: string;
  ancestors: number;
}

export interface LocatedCommit extends CountedCommit {
  committedAtMs: number;
  subject: string;
}

const SUBJECT_LIMIT_CHARS = 1000;
const LATEST_MS = Date.UTC(9999, 11, 1);

/** Null where git answers no, which these commands do with status 1. */
async function ask(mirror: string, ...args: string[]): Promise<string | null> {
  try {
    return (await runGit(mirror, args)).toString().trim();
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return null;
    throw error;
  }
}

async function countAncestors(mirror: string, commit: string): Promise<number> {
  return Number(await ask(mirror, 'rev-list', '--count', commit, '--')) - 1;
}

/** Counts move with a shallow mirror's boundary. Gives new ones, unless the first and the last of these still hold. */
export async function recount(mirror: string, commits: CountedCommit[]): Promise<CountedCommit[]> {
  const ends = commits.filter((_, at) => at === 0 || at === commits.length - 1);
  const hold = await Promise.all(
    ends.map(async ({ commit, ancestors }) => ancestors === (await countAncestors(mirror, commit))),
  );
  if (hold.every(Boolean)) return [];
  const counted: CountedCommit[] = [];
  for (const { commit } of commits) counted.push({ commit, ancestors: await countAncestors(mirror, commit) });
  return counted;
}

/** `commit` is a whole id. */
export async function describeCommit(mirror: string, commit: string): Promise<LocatedCommit> {
  const ancestors = await countAncestors(mirror, commit);
  const logged = (await ask(mirror, 'log', '-1', '--format=%ct%n%s', commit, '--')) ?? '';
  const [seconds, subject = ''] = logged.split('\n');
  const committedAtMs = Math.min(Math.max(0, Number(seconds) * 1000 || 0), LATEST_MS);
  return { commit, ancestors, committedAtMs, subject: subject.slice(0, SUBJECT_LIMIT_CHARS) };
}

/** Which of these commits the branch holds. One that the mirror lacks, as a shallow one may, is in neither list. */
export async function sortByBranch(
  mirror: string,
  commits: string[],
): Promise<Record<'held' | 'gone', string[]>> {
  const input = commits.map((commit) => `${commit}\n`).join('');
  const list = async (...args: string[]): Promise<Set<string>> =>
    new Set(
      (await runGit(mirror, ['rev-list', '--ignore-missing', ...args], { input })).toString().match(/\w+/g),
    );
  const [known, gone] = [await list('--no-walk', '--stdin'), await list('--stdin', '^HEAD')];
  return { held: [...known.difference(gone)], gone: [...known.intersection(gone)] };
}

/** The commit that `ref` means in the mirror, if the branch holds it. */
export async function findOnBranch(mirror: string, ref: string): Promise<string | null> {
  const commit = await ask(mirror, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  if (commit === null || !/^[\da-f]+$/.test(commit)) return null;
  return (await ask(mirror, 'merge-base', '--is-ancestor', commit, 'HEAD')) === null ? null : commit;
}

/** The same, for any ref of the member. A mirror has no tags and does not name its branch, so the source is asked. */
export async function resolveRef(
  member: WorkspaceMember,
  mirror: string,
  ref: string,
  limits: FetchLimits,
): Promise<string> {
  const [, name = '', steps = ''] = /^([^~^]*)(.*)$/s.exec(ref) ?? [];
  const askSource = async (): Promise<string | null> => {
    const listing = await withSource(member, limits, (reach) =>
      runGitOnSource(['ls-remote', '--', reach.address, name, `${name}^{}`], reach),
    );
    const ids = new Map(Array.from(listing.matchAll(/^(\w+)\t(.+)$/gm), ([, id, listed]) => [listed, id]));
    const meant = [name, `refs/tags/${name}`, `refs/heads/${name}`].flatMap((full) => [`${full}^{}`, full]);
    const id = meant.map((full) => ids.get(full)).find(Boolean);
    return id === undefined ? null : findOnBranch(mirror, id + steps);
  };
  const commit = (await findOnBranch(mirror, ref)) ?? (await askSource());
  if (commit !== null) return commit;
  throw new ConsoleError(
    'usage',
    `"${ref}" is no commit of the branch that ${member.name} follows, so nothing was recorded. Push it first. ` +
      'To judge the build of another branch, use `nornir-console binary diff`.',
  );
}
