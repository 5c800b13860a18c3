import { Cron } from 'croner';
import type { QuietHours } from '../workspace/on-call-settings.ts';

/**
 * When the quiet hours that hold at `atMs` end, or null outside them. A time of day that daylight saving skips
 * counts as the moment of the change, and one that it repeats counts the first time.
 */
export function quietUntil({ start, end }: QuietHours, timezone: string, atMs: number): number | null {
  const next = (minute: number): number =>
    new Cron(`${minute % 60} ${Math.floor(minute / 60)} * * *`, { timezone })
      .nextRun(new Date(atMs))
      ?.getTime() ?? Infinity;
  const endsAt = next(end);
  return endsAt < next(start) ? endsAt : null;
}

export function describeQuietHours({ start, end }: QuietHours): string {
  const twoDigits = (count: number): string => String(Math.floor(count)).padStart(2, '0');
  return [start, end].map((minute) => `${twoDigits(minute / 60)}:${twoDigits(minute % 60)}`).join('-');
}
