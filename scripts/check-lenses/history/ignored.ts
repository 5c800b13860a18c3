import type { Member } from '../check.ts';
import { git } from '../git.ts';

const LIST = '.git-blame-ignore-revs';

/** The commits that the head's list names, as git resolves them. */
export function ignoredCommits({ gitDir, head }: Pick<Member, 'gitDir' | 'head'>): Set<string> {
  if (git(gitDir, 'ls-tree', head, '--', LIST) === '') return new Set();
  const listed = git(gitDir, 'show', `${head}:${LIST}`)
    .split('\n')
    .map((line) => line.replace(/#.*/, '').trim())
    .filter((line) => /^[0-9a-f]+$/i.test(line));
  if (listed.length === 0) return new Set();
  return new Set(git(gitDir, 'rev-list', '--no-walk', '--ignore-missing', ...listed).match(/\w+/g));
}

/** A file's commits, newest first, without the ignored ones. The one that created it always counts. */
export function withoutIgnored<T extends { id: string }>(commits: T[], ignored: ReadonlySet<string>): T[] {
  return commits.filter(({ id }, at) => !ignored.has(id) || at === commits.length - 1);
}
