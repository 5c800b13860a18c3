import { both } from '../../shared/both.ts';
import type { CheckResult } from '../../shared/contract/check.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { failsCheck } from '../../shared/findings.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { termsOf } from '../changes/terms.ts';
import { allowByComments, allowByTrailers, allowancesInMessage } from '../findings/allowances.ts';
import { countFiles, differenceOf } from '../findings/difference.ts';
import { judgeDifference } from '../findings/judge.ts';
import { type Repository, TreeReader } from '../findings/tree-reader.ts';
import type { Tree } from '../findings/tree.ts';
import { readMessages } from '../git/read-messages.ts';
import { GitError, runGit } from '../git/run-git.ts';
import { putOffOptimisingGrammars } from '../languages/base/compile-grammar.ts';
import { openSpareThread } from '../republish/parser.ts';
import { ruleSettings } from '../workspace/finding-settings.ts';
import { openCheckout } from './checkout.ts';
import { type Whose, findMember } from './find-member.ts';
import { cacheFileOf, readCache, writeCache } from './parse-cache.ts';
import { type Range, type Refs, findRange } from './range.ts';
import { createScratchRepository } from './scratch-repository.ts';
import { writeWorkingTree } from './working-tree.ts';
import { WorkspaceData } from './workspace-data.ts';

/** Parsing so many again costs less than writing the cache. */
const FEW_FILES = 3;

export interface CheckOptions extends Refs, Whose {
  /** The workspace's data folder. */
  data?: string;
}

/** Checks the repository that this folder is in. If it could not look it throws a usage error, never a `failed` one. */
export async function check(folder: string, options: CheckOptions): Promise<CheckResult> {
  try {
    return await compare(folder, options);
  } catch (cause) {
    const lacksObjects = cause instanceof GitError && cause.suggestsDamage;
    const remedy = '\nIf this is a partial clone, clone again without --filter. If not, run `git fsck`.';
    throw new ConsoleError('usage', messageOf(cause) + (lacksObjects ? remedy : ''), { cause });
  }
}

async function compare(folder: string, options: CheckOptions): Promise<CheckResult> {
  const checkout = await openCheckout(folder);
  const membership = await findMember(checkout, options);
  const { workspace, member } = membership;
  await using scratch = await createScratchRepository(checkout);
  await using spareThread = openSpareThread();
  const { gitDir, objects } = scratch;
  const repository = { gitDir, objects, spareThread };
  const cacheFile = cacheFileOf(member);
  using data = new WorkspaceData(membership, options.data);
  const terms = termsOf(workspace ?? { findings: ruleSettings.parse({}), lenses: {} }, member);
  using opened = new DisposableStack();

  async function readBase(): Promise<Range & { reader: TreeReader; hasBase: boolean; before: Tree }> {
    const [range, saved] = await both(findRange(checkout, options, member.branch), readCache(cacheFile));
    if (saved) putOffOptimisingGrammars();
    const reader = opened.use(new TreeReader(terms, data.warehouse, saved));
    const hasBase = reader.commit === range.base;
    return { ...range, reader, hasBase, before: await reader.read(repository, range.base) };
  }

  // Git looks through the working tree on another core, while this thread reads the base.
  const [{ tip, merging, base, baseRef, reader, hasBase, before }, workingTree] = await both(
    readBase(),
    options.head === undefined ? writeWorkingTree(checkout, gitDir) : Promise.resolve(null),
  );
  const head = workingTree ? null : tip;
  const target = workingTree ?? { tree: tip, unread: [] };
  const after = await reader.read(repository, target.tree);

  const nowMs = Date.now();
  const difference = differenceOf(
    before,
    after,
    data.othersAt(head === null ? nowMs : await readCommitTimeMs(gitDir, head)),
  );
  const judged = await judgeDifference(difference, data.carriedBy(base));
  const tips = tip !== null && judged.introduced.length > 0 ? [tip, ...merging] : [];
  const messages = await Promise.all(tips.map((each) => readMessages(gitDir, base, each)));
  const trailers = messages.flat().flatMap(({ message }) => allowancesInMessage(message));
  const allowed = await allowByComments(allowByTrailers(judged.introduced, trailers), after, objects);
  const files = countFiles(difference);
  const cacheNotes = hasBase && files <= FEW_FILES ? [] : await keep(reader, repository, base, cacheFile);
  const introduced = allowed.map((finding) => data.withAcceptance(finding, nowMs));
  return {
    repo: member.name,
    workspace: workspace?.file ?? null,
    base,
    baseRef,
    head,
    passed: !introduced.some(failsCheck),
    files: files + target.unread.length,
    introduced,
    fixed: judged.fixed,
    unread: [...judged.unread, ...target.unread],
    notes: [...membership.notes, ...data.notes, ...cacheNotes],
  };
}

/** It is kept as of the base, which the next check most likely has too; a working tree is gone by then. */
async function keep(
  reader: TreeReader,
  repository: Repository,
  base: string | null,
  cacheFile: string,
): Promise<string[]> {
  await reader.read(repository, base);
  try {
    await writeCache(cacheFile, reader.save());
    return [];
  } catch (error) {
    return [
      `The parses were not kept for the next check: ${messageOf(error)}. NORNIR_CACHE names another folder.`,
    ];
  }
}

async function readCommitTimeMs(gitDir: string, commit: string): Promise<number> {
  return Number(String(await runGit(gitDir, ['log', '-1', '--format=%ct', commit]))) * SECOND_MS;
}
