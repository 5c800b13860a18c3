import type { Cell } from '../../shared/contract/ledger.ts';
import { shortCommit } from '../../shared/describe.ts';
import { type Basis, generationOf } from '../folding/generation.ts';
import type { Stamp } from '../folding/stamps.ts';
import { coverageOf, qualifyEmpty } from '../lenses/coverage.ts';
import type { Publication } from '../warehouse/publication.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { type CellRef, readsFeed } from './cells.ts';
import { hasNewSource, sourceOf } from './member-status.ts';
import type { Standing } from './standing.ts';

export interface Freshness extends Pick<Cell, 'state' | 'generation' | 'reason'> {
  cell: CellRef;
}

/** The one place that says whether a member's cells are current, and if not, why. */
export function freshnessOf(standing: Standing, member: WorkspaceMember): Freshness[] {
  const published = standing.publicationOf(member.name);
  const whyMoved = describeMove(standing, member);
  const notCurrent = new Set<string>();

  return standing.cellsOf(member.name).map((cell) => {
    const waitsFor = cell.fold.feeds.map((feed) => feed.name).filter((name) => notCurrent.has(name));
    const whyWaiting = waitsFor.length > 0 ? `It waits for ${waitsFor.join(' and ')}.` : null;
    const basis = standing.basisOf(cell);
    const generation = published === undefined ? null : generationOf(basis);
    const stamp = standing.stampOf(cell);
    const error = standing.faultOf(cell)?.error;
    const cancellation = standing.cancellationOf(cell);

    const judge = (): [Cell['state'], string | null] => {
      if (published === undefined) return ['missing', describeUnpublished(standing, member.name)];
      if (typeof error === 'string') return ['failed', error];
      if (stamp === undefined)
        return ['missing', cancellation ?? whyWaiting ?? 'Its rows have not been built yet.'];
      if (whyMoved !== null) return ['stale', whyMoved];
      if (stamp.generation !== generation) {
        return ['stale', cancellation ?? describeChange(standing, member.name, stamp.basis, basis)];
      }
      if (!standing.isConfirmed(cell))
        return ['stale', cancellation ?? 'Its inputs moved while it was being folded.'];
      if (whyWaiting !== null) return ['stale', whyWaiting];
      return ['current', describeEmpty(cell, published, stamp)];
    };
    const [state, reason] = judge();
    if (state !== 'current') notCurrent.add(cell.fold.name);
    return { cell, state, generation, reason };
  });
}

/** What to fold for this cell to become current: the feeds that it waits for, and then itself. */
export function withAwaitedFeeds(standing: Standing, cell: CellRef): CellRef[] {
  const feeds = standing.workspace.members
    .flatMap((member) => (member.name === cell.repo ? freshnessOf(standing, member) : []))
    .filter((feed) => feed.state !== 'current' && readsFeed(cell.fold, feed.cell.fold))
    .map((feed) => feed.cell);
  return [...feeds, cell];
}

function describeEmpty(
  { fold }: CellRef,
  published: Publication,
  { whyEmpty, summary }: Stamp,
): string | null {
  const { head, census } = published;
  if (head === null) return 'The repository has no commits yet.';
  if (whyEmpty === null) return null;
  return census === null
    ? 'It has no rows. How much of the member it read is known after the next republish.'
    : qualifyEmpty(whyEmpty, coverageOf(fold, { ...published, census }, summary));
}

function describeUnpublished(standing: Standing, repo: string): string {
  const { fetchTrouble, republishTrouble } = standing.statusOf(repo);
  const trouble = republishTrouble ?? fetchTrouble;
  return trouble === null
    ? `${repo} has not been published yet.`
    : `${repo} has never been published: ${trouble.message}`;
}

function describeMove(standing: Standing, member: WorkspaceMember): string | null {
  const repo = member.name;
  const { mirror, source, republishTrouble, fetchTrouble, pushes } = standing.statusOf(repo);
  if (hasNewSource({ source }, sourceOf(member)))
    return `${repo} has a new source or branch, which has not been fetched.`;
  const push = pushes.at(-1);
  if (push?.fetchedAtMs === null) {
    const moved = `${repo} moved${push.head === null ? '' : ` to ${shortCommit(push.head)}`}`;
    return fetchTrouble === null
      ? `${moved}, which has not been fetched yet.`
      : `${moved}, which cannot be fetched: ${fetchTrouble.message}`;
  }
  if (!standing.hasMoved(member) && push?.publishedAtMs !== null) return null;
  if (republishTrouble !== null) return `The republish of ${repo} failed: ${republishTrouble.message}`;
  const head = mirror?.head ?? null;
  return head === null || head === standing.publicationOf(repo)?.head
    ? `${repo} is to be republished, as its settings, its mirror or an extractor changed.`
    : `${repo} moved to ${shortCommit(head)} and is to be republished.`;
}

function describeChange(standing: Standing, repo: string, before: Basis, now: Basis): string {
  const moved = (part: 'inputs' | 'across'): string[] =>
    Object.keys(now[part]).filter((table) => now[part][table] !== before[part][table]);
  if (before.epoch !== now.epoch) return 'Repopulate was pressed.';
  if (before.version !== now.version)
    return `Its fold changed from version ${before.version} to ${now.version}.`;
  if (moved('inputs').length > 0) {
    const head = standing.publicationOf(repo)?.head;
    return `${moved('inputs').join(', ')} moved${head ? `; ${repo} is at ${shortCommit(head)}` : ''}.`;
  }
  return moved('across').length > 0
    ? `${moved('across').join(', ')} moved in another member.`
    : 'Its parameters changed.';
}
