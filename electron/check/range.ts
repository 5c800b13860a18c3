import { existsSync, readFileSync } from 'node:fs';
import { ConsoleError } from '../../shared/errors.ts';
import { GitError, runGitAsUser } from '../git/run-git.ts';
import type { Checkout } from './checkout.ts';

/** What git, and the hosts that wrap it, give as the old commit of a new branch. */
const NO_COMMIT = /^(0{40}|0{64})$/;
// A clone with --depth also fetches one branch alone, so --unshallow would not bring the base.
const DEEPEN =
  'This clone is shallow: run `git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"`, or in GitHub Actions check out with `fetch-depth: 0`.';

export interface Refs {
  /** By default the upstream, or else the default branch. */
  base?: string;
  /** By default the working tree. */
  head?: string;
}

export interface Range {
  /** The head, or the commit that the working tree is on. It and the merge base are null before the first commit. */
  tip: string | null;
  /** What a merge that is not yet committed brings into the working tree. */
  merging: string[];
  base: string | null;
  baseRef: string | null;
}

/** `branch` is the one that the workspace tracks, if it names one. */
export async function findRange(checkout: Checkout, refs: Refs, branch: string | null): Promise<Range> {
  const { head } = refs;
  const asked = NO_COMMIT.test(refs.base ?? '') ? undefined : refs.base;
  if (head === undefined && checkout.root === null)
    throw new ConsoleError('usage', 'There is no working tree here. Name a commit with --head.');
  const tip =
    head === undefined ? await findCommit(checkout, 'HEAD') : await requireCommit(checkout, '--head', head);
  const merging = head === undefined ? readMerging(checkout) : [];
  if (tip === null && asked === undefined) return { tip, merging, base: null, baseRef: null };

  const [baseRef, other] =
    asked === undefined
      ? await findDefaultBase(checkout, head, branch)
      : [asked, await requireCommit(checkout, '--base', asked)];
  if (other === tip) return { tip, merging, base: tip, baseRef };
  // What a merge brings in from the base is not the working tree's doing.
  const base = tip && (await ask(checkout, ['merge-base', other, tip, ...merging]));
  if (base) return { tip, merging, base, baseRef };
  const remedy = checkout.isShallow ? DEEPEN : 'Name another with --base.';
  throw new ConsoleError('usage', `${baseRef} and ${head ?? 'HEAD'} have no commit in common. ${remedy}`);
}

function readMerging({ mergeHeadFile }: Checkout): string[] {
  return existsSync(mergeHeadFile) ? (readFileSync(mergeHeadFile, 'utf8').match(/^[\da-f]+/gm) ?? []) : [];
}

async function findDefaultBase(
  checkout: Checkout,
  head: string | undefined,
  branch: string | null,
): Promise<[ref: string, commit: string]> {
  const { remotes, root } = checkout;
  const remote = remotes.has('origin') ? 'origin' : remotes.keys().next().value;
  const upstream = await ask(checkout, [
    'rev-parse',
    '--verify',
    '--symbolic-full-name',
    '--end-of-options',
    `${head ?? ''}@{upstream}`,
  ]);
  const defaults = branch === null ? ['HEAD', 'main', 'master'] : [branch];
  // In a working tree HEAD is whatever is checked out. In a bare repository it may name a branch that was never pushed.
  // They go by their whole names, or a tag "main" or a local branch "origin/main" would be taken instead.
  const local = defaults.map((name) => (name === 'HEAD' ? name : `refs/heads/${name}`));
  const candidates =
    root === null
      ? local
      : [
          ...(upstream ? [upstream] : []),
          ...(remote ? defaults.map((name) => `refs/remotes/${remote}/${name}`) : []),
          ...local.filter((ref) => ref !== 'HEAD'),
        ];
  for (const ref of candidates) {
    const commit = await findCommit(checkout, ref);
    if (commit !== null) return [shortName(ref), commit];
  }
  throw new ConsoleError(
    'usage',
    `There is no upstream or default branch to compare with; it looked for ${candidates.map(shortName).join(', ')}. ` +
      (root === null && branch === null
        ? 'Name it in that repository with `git symbolic-ref HEAD refs/heads/BRANCH`, or give --base.'
        : 'Fetch one, or name a commit with --base: HEAD checks what is not yet committed.'),
  );
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, '');
}

async function requireCommit(checkout: Checkout, flag: string, ref: string): Promise<string> {
  const commit = await findCommit(checkout, ref);
  if (commit !== null) return commit;
  const remedy = `Check its spelling, or fetch it.${checkout.isShallow ? ` ${DEEPEN}` : ''}`;
  throw new ConsoleError('usage', `${flag}: "${ref}" names no commit in this repository. ${remedy}`);
}

function findCommit(checkout: Checkout, ref: string): Promise<string | null> {
  return ask(checkout, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]).then(
    // "^main" is a revision to git, too.
    (id) => (id?.startsWith('^') ? null : id),
  );
}

/** Null if git has no answer. */
async function ask({ folder, env }: Checkout, args: string[]): Promise<string | null> {
  try {
    return (await runGitAsUser(folder, args, { env })).trim();
  } catch (error) {
    if (error instanceof GitError && error.status !== null && !error.suggestsDamage) return null;
    throw error;
  }
}
