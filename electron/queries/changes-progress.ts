import type { Progress, RuleName } from '../../shared/contract/findings.ts';
import { toIso } from '../../shared/time.ts';
import { UNSEEN, hasNewSource, readStatuses } from '../chain/member-status.ts';
import { epochAmong, readEpochs } from '../chain/standing.ts';
import { Commits } from '../changes/commits.ts';
import { countDue, readLine } from '../changes/stored-changes.ts';
import { termsIdOf } from '../changes/terms.ts';
import { readPublication } from '../warehouse/publication.ts';
import { CHANGES_OFF } from '../workspace/finding-settings.ts';
import { readGrowth } from './binaries-growth.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

const NEW_SOURCE = 'It has a new source or branch, which has not been fetched.';

function whyOff({ findingSettings, rulesOff }: QueryContext['workspace'], rule?: RuleName): string | null {
  if (findingSettings === undefined) return CHANGES_OFF;
  return rule !== undefined && rulesOff?.includes(rule)
    ? `The rule is turned off, under [findings.${rule}] in the workspace file.`
    : null;
}

/** How far the changes are known, as to one rule or all. */
export function readProgress(context: QueryContext, only: string | undefined, rule?: RuleName): Progress[] {
  const { warehouse, control, workspace } = context;
  const [statuses, epochs] = [readStatuses(control), readEpochs(control)];
  return selectMembers(only, context).map((repo) => {
    const [publication, line] = [readPublication(warehouse, repo), readLine(warehouse, repo)];
    const { mirror, source, pushes, fetchTrouble, republishTrouble } = statuses.get(repo) ?? UNSEEN;
    const trouble = context.changeProblems?.get(repo) ?? (republishTrouble ?? fetchTrouble)?.message ?? null;
    const isUnfetched = hasNewSource({ source }, workspace.sources?.get(repo));
    const problem =
      whyOff(workspace, rule) ?? trouble ?? (isUnfetched ? NEW_SOURCE : readGrowth(context).problem);
    if (!publication || !line)
      return { repo, isCurrent: false, waiting: 0, commit: null, listedSince: null, problem };

    const terms = termsIdOf(
      warehouse,
      workspace.findingSettings ?? '',
      publication,
      epochAmong(epochs, repo),
    );
    const waiting = countDue(warehouse, repo, terms).all;
    const seen = (pushes.at(-1) ?? mirror ?? publication).head;
    const isAtHead = [publication.head, line.head, line.openAt].every((head) => head === seen);
    return {
      repo,
      isCurrent: isAtHead && waiting === 0 && line.openTerms === terms && problem === null,
      waiting,
      commit: line.openAt,
      listedSince:
        line.base === null
          ? null
          : toIso(new Commits(warehouse, repo).find(line.base)?.committedAtMs ?? context.nowMs),
      problem,
    };
  });
}
