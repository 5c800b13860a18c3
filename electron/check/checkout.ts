import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { both } from '../../shared/both.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { GitError, runGitAsUser } from '../git/run-git.ts';

/** A repository of the user's, as git sees it from one folder. Its paths are absolute. */
export interface Checkout {
  folder: string;
  /** What each git that runs there must have otherwise than this process. */
  env: NodeJS.ProcessEnv;
  /** Null in a bare repository. */
  root: string | null;
  /** What its linked worktrees share. */
  commonDir: string;
  /** Its own objects and, in a pre-receive hook, those in quarantine. */
  objectDirs: string[];
  indexFile: string;
  /** It exists during a merge, and lists the commits that are being merged. */
  mergeHeadFile: string;
  objectFormat: string;
  isShallow: boolean;
  /** Whether it has, or had, a sparse checkout. */
  isSparse: boolean;
  /** Their addresses, by name. */
  remotes: Map<string, string>;
}

const QUESTIONS = [
  ...['--is-inside-work-tree', '--is-shallow-repository', '--show-object-format', '--git-common-dir'],
  ...['objects', 'index', 'MERGE_HEAD', 'info/sparse-checkout'].flatMap((path) => ['--git-path', path]),
  '--show-cdup',
];

/**
 * With GIT_DIR alone, git takes the current folder for the root of the working tree. A linked worktree's hooks get it,
 * and may go into a subfolder. So it is dropped where git finds the same repository without it.
 */
async function environmentFor(folder: string): Promise<NodeJS.ProcessEnv> {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  if (GIT_DIR === undefined || GIT_WORK_TREE !== undefined) return {};
  const env = { GIT_DIR: undefined };
  try {
    const found = (await runGitAsUser(folder, ['rev-parse', '--absolute-git-dir'], { env })).trim();
    return (await realpath(found)) === (await realpath(resolve(folder, GIT_DIR))) ? env : {};
  } catch {
    return {};
  }
}

export async function openCheckout(folder: string): Promise<Checkout> {
  const env = await environmentFor(folder);
  const [answers, remotes] = await both(
    runGitAsUser(folder, ['rev-parse', ...QUESTIONS], { env }),
    runGitAsUser(folder, ['remote', '--verbose'], { env }),
  ).catch((error: unknown) => {
    if (!(error instanceof GitError && error.message.includes('not a git repository'))) throw error;
    throw new ConsoleError('usage', `${folder} is in no git repository. Run this inside the one to check.`);
  });
  const [inWorkTree, isShallow, objectFormat = '', ...paths] = answers.split('\n');
  const [commonDir = '', objects = '', indexFile = '', mergeHeadFile = '', sparseFile = '', root = ''] =
    paths.map((path) => resolve(folder, path));
  return {
    folder,
    env,
    root: inWorkTree === 'true' ? root : null,
    commonDir,
    objectDirs: [...new Set([join(commonDir, 'objects'), objects])],
    indexFile,
    mergeHeadFile,
    objectFormat,
    isShallow: isShallow === 'true',
    isSparse: existsSync(sparseFile),
    remotes: new Map(
      Array.from(remotes.matchAll(/^(.+)\t(.+) \(fetch\)/gm), ([, name = '', address = '']) => [
        name,
        address,
      ]),
    ),
  };
}
