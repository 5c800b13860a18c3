import type { Period } from '../../../shared/contract/lenses.ts';
import type { Focus } from '../focus.ts';

const FORMATS: Record<Period, Intl.DateTimeFormatOptions> = {
  week: { day: 'numeric', month: 'short', year: 'numeric' },
  month: { month: 'long', year: 'numeric' },
  year: { year: 'numeric' },
};
const formats = new Map(
  Object.entries(FORMATS).map(([period, format]) => [
    period,
    new Intl.DateTimeFormat('en-GB', { ...format, timeZone: 'UTC' }),
  ]),
);

export function periodLabel(period: Period, start: Date): string {
  return `${period === 'week' ? 'Week of ' : ''}${formats.get(period)?.format(start)}`;
}

export function periodEnd(period: Period, start: Date): Date {
  const end = new Date(start);
  if (period === 'week') end.setUTCDate(end.getUTCDate() + 7);
  else end.setUTCMonth(end.getUTCMonth() + (period === 'month' ? 1 : 12));
  return end;
}

/** The rows whose time in `column` lies in a week, month or year. */
export function periodFocus(column: string, period: Period, start: Date): Focus {
  // Times are compared as text, and a bare date sorts before every time of its day.
  const [from = '', to = ''] = [start, periodEnd(period, start)].map((date) =>
    date.toISOString().slice(0, 10),
  );
  return { label: periodLabel(period, start), range: { column, from, to } };
}
