import { join, resolve } from 'node:path';
import { both } from '../../shared/both.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { GitError, runGitAsUser } from '../git/run-git.ts';

/** A repository of the user's, as git sees it from one folder. Its paths are absolute. */
export interface Checkout {
  folder: string;
  /** Null in a bare repository. */
  root: string | null;
  /** What its linked worktrees share. */
  commonDir: string;
  /** Its own objects and, in a pre-receive hook, those in quarantine. */
  objectDirs: string[];
  indexFile: string;
  objectFormat: string;
  isShallow: boolean;
  /** Their addresses, by name. */
  remotes: Map<string, string>;
}

const QUESTIONS = [
  ...['--is-inside-work-tree', '--is-shallow-repository', '--show-object-format', '--git-common-dir'],
  ...['--git-path', 'objects', '--git-path', 'index', '--show-cdup'],
];

export async function openCheckout(folder: string): Promise<Checkout> {
  const [answers, remotes] = await both(
    runGitAsUser(folder, ['rev-parse', ...QUESTIONS]),
    runGitAsUser(folder, ['remote', '--verbose']),
  ).catch((error: unknown) => {
    if (!(error instanceof GitError && error.message.includes('not a git repository'))) throw error;
    throw new ConsoleError('usage', `${folder} is in no git repository. Run this inside the one to check.`);
  });
  const [inWorkTree, isShallow, objectFormat = '', ...paths] = answers.split('\n');
  const [commonDir = '', objects = '', indexFile = '', root = ''] = paths.map((path) =>
    resolve(folder, path),
  );
  return {
    folder,
    root: inWorkTree === 'true' ? root : null,
    commonDir,
    objectDirs: [...new Set([join(commonDir, 'objects'), objects])],
    indexFile,
    objectFormat,
    isShallow: isShallow === 'true',
    remotes: new Map(
      Array.from(remotes.matchAll(/^(.+)\t(.+) \(fetch\)/gm), ([, name = '', address = '']) => [
        name,
        address,
      ]),
    ),
  };
}
