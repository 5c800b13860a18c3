import type { ChangeFilter } from '../../shared/contract/changes.ts';
import type { Place } from '../../shared/place.ts';
import { DAY_MS, toIso } from '../../shared/time.ts';

export type View = 'changes' | 'findings' | 'trends';

export function viewOf({ name, finding, commit }: Place): View {
  if (name === 'findings' || name === 'trends') return name;
  return finding !== undefined && commit === undefined ? 'findings' : 'changes';
}

/** The member whose changes are listed, if it is only one. */
export function memberOf({ repo, allMembers }: Place): string | undefined {
  return allMembers ? undefined : repo;
}

/** The same list with nothing open beside it. */
export function listOf(place: Place): Place {
  const view = viewOf(place);
  const name = view === 'changes' ? undefined : view;
  return {
    ...place,
    name,
    repo: memberOf(place),
    allMembers: undefined,
    commit: undefined,
    finding: undefined,
  };
}

/** The same list with a change open beside it. */
export function withChange(place: Place, { repo, commit }: { repo: string; commit: string }): Place {
  return { ...listOf(place), repo, commit, allMembers: memberOf(place) === undefined || undefined };
}

/** What a place asks of the engine. `lastSeen` is the sequence of the last change that the operator has seen. */
export function filterOf(place: Place, nowMs: number, lastSeen: number): ChangeFilter {
  const { rule, kind, only, days, since, until, afterCommit, upToCommit } = place;
  return {
    repo: memberOf(place),
    rule,
    kind,
    since: days === undefined ? since : toIso(nowMs - days * DAY_MS),
    until,
    afterCommit,
    upToCommit,
    afterSequence: only === 'unseen' ? lastSeen : undefined,
    withFindings: only === 'findings' || undefined,
  };
}

/** A glob stays one. Other text finds the paths that hold it. */
export function globOf(typed: string): string | undefined {
  const text = typed.trim();
  if (text === '' || text.includes('*')) return text || undefined;
  return `**/*${text.replace(/[^\w/.-]/g, '?')}*`.replace('**/*/', '**/').replace(/\/\*$/, '');
}
