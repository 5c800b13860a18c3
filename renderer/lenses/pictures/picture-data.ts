import type { Params, Result } from '../../../shared/contract.ts';
import type { FoldInfo, Selection } from '../../../shared/contract/lenses.ts';
import { type Loaded, useRequest } from '../../store/index.ts';
import type { Focus } from '../focus.ts';

/** With all members on show, folds land in bursts. */
export const RELOAD_GAP_MS = 500;

/** The old rows may stay while a filter is typed, but never under another member's name. */
export function subjectOf({ name, repo }: Selection): string {
  return JSON.stringify([name, repo]);
}

interface Drawn {
  selection: Selection;
  version: string;
}

/** A picture draws the rows of the table under it, or the product code among them. */
export interface PictureProps extends Drawn {
  fold: FoldInfo;
  /** The table's own selection. */
  whole: Selection;
  /** Narrows the table to those of the drawn rows that `focus` means. */
  onList(focus: Focus): void;
}

type Grouping = Pick<Params<'lenses.groups'>, 'by' | 'measures' | 'limit'>;

export function useGroups(
  { selection, version }: Drawn,
  grouping: Grouping,
): Loaded<Result<'lenses.groups'>> {
  const options = { version, gapMs: RELOAD_GAP_MS, subject: subjectOf(selection) };
  return useRequest('lenses.groups', { ...selection, ...grouping }, options);
}

/** The most telling rows, however the table is sorted. */
export function useTopRows(drawn: Drawn | undefined, limit: number): Loaded<Result<'lenses.rows'>> {
  const options = drawn && {
    version: drawn.version,
    gapMs: RELOAD_GAP_MS,
    subject: subjectOf(drawn.selection),
  };
  return useRequest('lenses.rows', drawn ? { ...drawn.selection, limit } : null, options);
}
