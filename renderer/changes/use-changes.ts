import type { Change, ChangeFilter, ChangeSummary } from '../../shared/contract/changes.ts';
import type { Progress } from '../../shared/contract/findings.ts';
import { cutShort, isKnown } from '../../shared/describe-changes.ts';
import type { Place } from '../../shared/place.ts';
import { HOUR_MS, SECOND_MS } from '../../shared/time.ts';
import {
  act,
  engineNow,
  type Loaded,
  request,
  useLedger,
  useLoad,
  useNow,
  usePages,
} from '../store/index.ts';
import type { LoadOptions } from '../store/use-request.ts';
import { filterOf, listOf } from './filter.ts';

/** What every answer about changes is read again on. A period moves with the clock, and an acceptance runs out. */
export function useReloading(gapMs = SECOND_MS): LoadOptions {
  const hour = Math.floor(useNow(HOUR_MS) / HOUR_MS);
  // A member's progress falls behind as soon as its new head is seen or its fetch fails, before any change is listed.
  const heads = useLedger(({ members }) =>
    members.map(({ head, behindSince, errorSince }) => [head, behindSince, errorSince]).join(),
  );
  return { reloadOn: ['changes.changed', 'workspace.changed'], version: `${hour} ${heads}`, gapMs };
}

async function readFilter(place: Place): Promise<ChangeFilter> {
  const lastSeen = place.only === 'unseen' ? (await request('changes.lastSeen', {})).sequence : 0;
  return filterOf(place, engineNow(), lastSeen);
}

/** Names the changes that a place lists. */
export function keyOf(place: Place): string {
  return JSON.stringify(
    Object.entries(listOf(place))
      .filter(([, value]) => value !== undefined)
      .sort(),
  );
}

export function useChangePages(place: Place): ReturnType<typeof usePages<Change>> {
  async function readPage(offset: number, limit: number): Promise<{ total: number; rows: Change[] }> {
    const { changes, total } = await request('changes.list', { ...(await readFilter(place)), offset, limit });
    return { total, rows: changes };
  }
  return usePages(keyOf(place), readPage, useReloading());
}

export interface Summarised extends ChangeSummary {
  /** What it was read with. */
  filter: ChangeFilter;
  /** The members whose list ends before the period does. */
  cut: Progress[];
  /** Nothing of the period is missing from it. With no start, the period is whatever is listed. */
  isWhole: boolean;
}

async function readSummary(place: Place): Promise<Summarised> {
  const filter = await readFilter(place);
  const { repo, since, afterCommit: commit, afterSequence } = filter;
  const summary = await request('changes.summary', filter);
  const start = repo && commit ? await request('changes.get', { repo, commit }) : null;
  const cut = start || afterSequence !== undefined ? [] : cutShort(summary.progress, since);
  const isWhole = isKnown(summary.progress) && (cut.length === 0 || (since ?? commit) === undefined);
  return { ...summary, filter, cut, isWhole };
}

export function useSummary(place: Place): Loaded<Summarised> {
  return useLoad(keyOf(place), () => readSummary(place), useReloading());
}

export const UNSEEN: Place = { pane: 'changes', only: 'unseen' };

/** Marks exactly the changes that a summary of `UNSEEN` counted, and none that came since. */
export async function markSeen({ filter, changes, withdrawn }: Summarised): Promise<void> {
  const last = await act('changes.list', { ...filter, offset: changes + withdrawn - 1, limit: 1 });
  const sequence = last?.changes[0]?.sequence;
  if (sequence) await act('changes.markSeen', { sequence });
}
