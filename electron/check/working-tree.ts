import { copyFileSync, lstatSync, statSync, utimesSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { UnreadSource } from '../../shared/contract/changes.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { asOptions } from '../git/environment.ts';
import { GitError, runGitAsUser } from '../git/run-git.ts';
import { kindOf } from '../languages/census.ts';
import { MAX_FILE_BYTES } from '../republish/skip-rules.ts';
import type { Checkout } from './checkout.ts';

/** Writes what `git add --all` would commit into the repository at `gitDir`, through a copy of the index. */
export async function writeWorkingTree(
  checkout: Checkout,
  gitDir: string,
): Promise<{ tree: string; unread: UnreadSource[] }> {
  const { folder, root, indexFile, isSparse } = checkout;
  const env = {
    ...checkout.env,
    GIT_INDEX_FILE: join(gitDir, 'index'),
    GIT_OBJECT_DIRECTORY: join(gitDir, 'objects'),
  };
  const options = asOptions({
    // These two would write in the user's repository.
    'core.splitIndex': 'false',
    'lfs.storage': join(gitDir, 'lfs'),
    // It would refuse some files.
    'core.safecrlf': 'false',
  });
  const git = (args: string[], input?: string): Promise<string> =>
    runGitAsUser(folder, [...options, ...args], { env, input });

  copyIndex(indexFile, env.GIT_INDEX_FILE);
  const listed = await git([
    'ls-files',
    '-z',
    '-t',
    '--unmerged',
    '--others',
    '--exclude-standard',
    '--',
    ':/',
  ]);
  const tagged = (tag: string): string[] =>
    listed.split('\0').flatMap((entry) => (entry.startsWith(tag) ? entry.slice(tag.length) : []));
  const [[conflict], untracked] = [tagged('M '), tagged('? ')];
  if (conflict !== undefined) {
    throw new ConsoleError(
      'usage',
      `${conflict.slice(conflict.indexOf('\t') + 1)} is in conflict. Resolve each conflict and \`git add\` the file, ` +
        'or abort the merge. To check the last commit instead, give --head HEAD.',
    );
  }

  // Another repository inside this one is listed as a folder. A stray dump of gigabytes is not worth copying.
  const leftOut = untracked.filter(
    (path) =>
      path.endsWith('/') ||
      (lstatSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES,
  );
  const pathspecs = [':/', ...leftOut.map((path) => `:(exclude,literal)${path}`)].join('\0');
  // Files outside a sparse checkout's patterns count too. Git before 2.34 does not know the option.
  const sparse = isSparse ? ['--sparse'] : [];
  await git(['add', '--all', ...sparse, '--pathspec-from-file=-', '--pathspec-file-nul'], pathspecs).catch(
    (error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw new ConsoleError(
        'usage',
        `Git cannot read the working tree. Mend or ignore the file that it names.\n${error.message}`,
      );
    },
  );
  return {
    tree: (await git(['write-tree'])).trim(),
    unread: leftOut
      .filter((path) => !path.endsWith('/') && kindOf(path) !== 'other')
      .map((path) => ({
        path: relative(root ?? folder, resolve(folder, path)).replaceAll(sep, '/'),
        reason: 'too large to be read',
      })),
  };
}

/** With its time: git looks into a file that is as new as the index, since its size and time may hide an edit. */
function copyIndex(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  copyFileSync(from, to);
  utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
}
