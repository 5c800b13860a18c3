import type { ReactNode } from 'react';
import type { Selection } from '../../../shared/contract/lenses.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { act, engineNow } from '../../store/index.ts';
import { Segmented } from '../../ui/index.ts';
import { type Focus, rangesOf } from '../focus.ts';

const ALL_TIME = 'All time';
const DAYS: Record<string, number> = { '5 years': 1826, '1 year': 365, '90 days': 90 };

interface TimeRangeProps {
  column: string;
  selection: Selection;
  focuses: Focus[];
  onFocuses(focuses: Focus[]): void;
}

/** Narrows the picture and the table. It counts back from the newest row, so a quiet member still shows some. */
export function TimeRange({ column, selection, focuses, onFocuses }: TimeRangeProps): ReactNode {
  const current = focuses.find(({ range }) => range.column === column);
  const others = focuses.filter((focus) => focus !== current);

  async function choose(span: string): Promise<void> {
    const days = DAYS[span];
    if (days === undefined) return onFocuses(others);
    const sort = { column, descending: true };
    const [newest] =
      (await act('lenses.rows', { ...selection, ranges: rangesOf(others), sort, limit: 1 }))?.rows ?? [];
    if (newest === undefined) return;
    // A commit may be dated in the future.
    const endMs = Math.min(Date.parse(String(newest[column])), engineNow());
    const from = new Date(endMs - days * DAY_MS).toISOString().slice(0, 10);
    onFocuses([...others, { label: `${span}, from ${from}`, range: { column, from, to: '9999-12-31' } }]);
  }

  return (
    <Segmented
      label="Time range"
      value={
        current === undefined
          ? ALL_TIME
          : (Object.keys(DAYS).find((span) => current.label.startsWith(span)) ?? '')
      }
      options={[ALL_TIME, ...Object.keys(DAYS)]}
      onChange={(span) => void choose(span)}
    />
  );
}
