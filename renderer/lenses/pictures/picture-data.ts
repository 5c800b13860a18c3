import type { Params, Result } from '../../../shared/contract.ts';
import type { Selection } from '../../../shared/contract/lenses.ts';
import { type Loaded, useRequest } from '../../store/index.ts';

/** With all members on show, folds land in bursts. */
export const RELOAD_GAP_MS = 500;

/** The old rows may stay while a filter is typed, but never under another member's name. */
export function subjectOf({ name, repo }: Selection): string {
  return JSON.stringify([name, repo]);
}

/** A picture draws the same rows as the table under it. */
export interface PictureProps {
  selection: Selection;
  version: string;
}

type Grouping = Pick<Params<'lenses.groups'>, 'by' | 'measures' | 'limit'>;

export function useGroups(
  { selection, version }: PictureProps,
  grouping: Grouping,
): Loaded<Result<'lenses.groups'>> {
  const options = { version, gapMs: RELOAD_GAP_MS, subject: subjectOf(selection) };
  return useRequest('lenses.groups', { ...selection, ...grouping }, options);
}

/** The most telling rows, however the table is sorted. */
export function useTopRows(
  { selection, version }: PictureProps,
  limit: number,
): Loaded<Result<'lenses.rows'>> {
  return useRequest(
    'lenses.rows',
    { ...selection, limit },
    { version, gapMs: RELOAD_GAP_MS, subject: subjectOf(selection) },
  );
}
