import type { Progress, RuleName } from '../../shared/contract/findings.ts';
import { epochAmong, readEpochs } from '../chain/standing.ts';
import { basisOf, generationOf } from '../folding/generation.ts';
import { readStamp } from '../folding/stamps.ts';
import { versionSkew } from '../lenses/version-skew.ts';
import { readPublications } from '../warehouse/publication.ts';
import { readProgress } from './changes-progress.ts';
import type { QueryContext } from './query-context.ts';

/**
 * How far the open findings are known, of one rule or all. Those of version_skew are that lens's rows, which another
 * member's push moves while this member's changes stay current.
 */
export function readOpenProgress(context: QueryContext, only?: string, rule?: RuleName): Progress[] {
  const { warehouse, control } = context;
  const { members, skewParams: params } = context.workspace;
  const progress = readProgress(context, only, rule);
  if (params === undefined || (rule ?? 'version_skew') !== 'version_skew') return progress;

  const contents = new Map(readPublications(warehouse).map(({ repo, contents }) => [repo, contents]));
  // The lens reads no table of one member alone, so only the epoch differs between members.
  const basis = basisOf(
    versionSkew,
    { repo: '', params, epoch: 0, members: members.toSorted() },
    (repo, table) => contents.get(repo)?.[table]?.id ?? null,
  );
  const epochs = readEpochs(control);
  const isFolded = (repo: string): boolean =>
    readStamp(warehouse, repo, versionSkew.name)?.generation ===
    generationOf({ ...basis, epoch: epochAmong(epochs, repo) });
  return progress.map((member) =>
    member.isCurrent && !isFolded(member.repo) ? { ...member, isCurrent: false, waitsForSkew: true } : member,
  );
}
