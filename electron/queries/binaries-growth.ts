import type { Build, Growth } from '../../shared/contract/binaries.ts';
import { describeGrowth, formatSize } from '../../shared/describe-size.ts';
import { shortCommit } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import { type GrowthBudget, allowedGrowth } from '../../shared/growth-budget.ts';
import { readBinaries } from '../builds/binaries-db.ts';
import { listBuilds, stateOf } from '../builds/build-rows.ts';
import { withAcceptance } from '../changes/acceptances.ts';
import { firstIdOf, toFinding } from '../findings/finding-id.ts';
import { readPublication } from '../warehouse/publication.ts';
import { findCommit } from '../warehouse/stored-history.ts';
import type { QueryContext } from './query-context.ts';

// The rule binary_growth. A build comes whenever CI is done, long after its change may have been worked out. So its
// findings are not stored with the changes, and follow from the builds when they are asked for.

interface Judged {
  growth: Growth[];
  /** Why there may be more. */
  problem: string | null;
}

/** `builds` are those of one binary, oldest first. */
function judge(builds: Build[], budget: GrowthBudget): Growth[] {
  return builds.flatMap((build, at) => {
    const { id, repo, name, commit, fileBytes, previous } = build;
    if (previous === null) return [];
    const most = previous.fileBytes + allowedGrowth(budget, previous.fileBytes);
    if (fileBytes <= most) return [];
    const allowed = 'percent' in budget ? `${budget.percent}%` : formatSize(budget.bytes);
    const grown = `${describeGrowth(previous.fileBytes, fileBytes)} since ${shortCommit(previous.commit)}`;
    const message = `${name} is ${formatSize(fileBytes)}: ${grown}, and the budget is ${allowed}`;
    const key = `${name} ${commit}`;
    const spot = { key, path: name, line: 1, message, related: [], gates: true };
    const finding = toFinding(repo, 'binary_growth', firstIdOf(repo, 'binary_growth', key), spot);
    const fixedIn = builds.find((later, place) => place > at && later.fileBytes <= most)?.commit ?? null;
    return { finding: { ...finding, builds: { id, against: previous.id } }, build, fixedIn };
  });
}

let last: { key: string; growth: Growth[] } | undefined;

function judgeAll({ dataDir, warehouse, workspace: { members, growthBudget } }: QueryContext): Growth[] {
  if (growthBudget === undefined) return [];
  return readBinaries(dataDir, (db) => {
    const histories = members.map((repo) => {
      const publication = readPublication(warehouse, repo);
      return [repo, publication?.head, publication?.fingerprint];
    });
    const key = JSON.stringify([dataDir, stateOf(db), histories, growthBudget]);
    if (last?.key === key) return last.growth;
    // binaries.db learns of a force-push only at the next recording.
    const builds = listBuilds(db, members).builds.filter(
      ({ repo, commit, isSuperseded }) => !isSuperseded && findCommit(warehouse, repo, commit) !== undefined,
    );
    const binaries = Map.groupBy(builds.reverse(), ({ repo, name }) => `${repo}/${name}`);
    last = { key, growth: [...binaries.values()].flatMap((ofOne) => judge(ofOne, growthBudget)) };
    return last.growth;
  });
}

const ofQuery = new WeakMap<QueryContext, Judged>();

/** Every step past the budget at a commit that is still on its branch. binaries.db is opened once a query. */
export function readGrowth(context: QueryContext): Judged {
  const { control, nowMs } = context;
  let judged = ofQuery.get(context);
  if (judged !== undefined) return judged;
  try {
    judged = { growth: judgeAll(context), problem: null };
  } catch (error) {
    judged = { growth: [], problem: messageOf(error) };
  }
  judged.growth = judged.growth.map((step) => ({
    ...step,
    finding: withAcceptance(control, step.finding, nowMs),
  }));
  ofQuery.set(context, judged);
  return judged;
}

/** Which change introduced or fixed each, as the table change_findings says of the other rules'. */
export function growthByChange(
  context: QueryContext,
): { repo: string; change: string; isFixed: number; finding: Growth['finding'] }[] {
  return readGrowth(context).growth.flatMap(({ finding, build: { repo, commit }, fixedIn }) => [
    { repo, change: commit, isFixed: 0, finding },
    ...(fixedIn === null ? [] : [{ repo, change: fixedIn, isFixed: 1, finding }]),
  ]);
}
